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
    {% include "carried.xml" %}
    <summary type="text">{{ article.summary }}</summary>
    {# A service cannot log in to fetch our page, so a newsletter must come whole. #}
    {% if not article.url | web_link %}
    <content type="html">{% filter forceescape %}{% with item = none %}{% include "entry.html" %}{% endwith %}{% endfilter %}</content>
    {% endif %}
  </entry>
  {% endfor %}
</feed>
