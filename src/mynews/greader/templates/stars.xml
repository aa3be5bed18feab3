<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title type="text">MyNews stars</title>
  <link rel="alternate" type="text/html" href="{{ home }}"/>
  <updated>{{ updated | iso }}</updated>
  <author><name>MyNews</name></author>
  {% for entry_id, starred, article, link in entries %}
  <entry>
    <id>{{ entry_id }}</id>
    <title type="text">{{ article.title }}</title>
    <link rel="alternate" type="text/html" href="{{ link }}"/>
    {# Dated by the star, since services pass over entries that are older than their last visit. #}
    <published>{{ starred | iso }}</published>
    <updated>{{ starred | iso }}</updated>
    {% if article.source %}
    <author><name>{{ article.source }}</name></author>
    {% endif %}
    <summary type="text">{{ article.summary }}</summary>
  </entry>
  {% endfor %}
</feed>
