<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>tag:google.com,2005:reader/{{ id | urlencode }}</id>
  <title type="text">{{ title }}</title>
  <link rel="alternate" type="text/html" href="{{ home }}"/>
  <updated>{{ updated | iso }}</updated>
  <author><name>MyNews</name></author>
  {% for entry, entry_id, link, body in entries %}
  <entry>
    <id>{{ entry_id }}</id>
    <title type="text">{{ entry.article.title }}</title>
    <link rel="alternate" type="text/html" href="{{ link }}"/>
    <published>{{ entry.time | iso }}</published>
    <updated>{{ entry.time | iso }}</updated>
    {% with article = entry.article %}{% include "carried.xml" %}{% endwith %}
    {% if entry.item and entry.item.section %}
    <category term="{{ entry.item.section }}"/>
    {% endif %}
    {% if with_state %}
    {% for state in ["read" if entry.mark.read else "fresh", entry.mark.starred and "starred"] if state %}
    <category scheme="http://www.google.com/reader/" term="user/-/state/com.google/{{ state }}" label="{{ state }}"/>
    {% endfor %}
    {% endif %}
    <content type="html">{{ body }}</content>
  </entry>
  {% endfor %}
</feed>
