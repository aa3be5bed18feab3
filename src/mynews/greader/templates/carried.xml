{# An article's author, files and comments, within an Atom entry. #}
{% if article.author or article.source %}
    <author><name>{{ article.author or article.source }}</name></author>
{% endif %}
{% for file in media.enclosures(article) %}
    <link rel="enclosure" type="{{ file.type }}" href="{{ file.url }}"/>
{% endfor %}
{% if article.comments | web_link %}
    <link rel="replies" type="text/html" href="{{ article.comments | web_link }}"/>
{% endif %}
