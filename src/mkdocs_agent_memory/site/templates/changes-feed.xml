<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>Agent memory: changes</title>
<updated>{{ updated | iso }}</updated>
<author><name>Agent memory</name></author>
<link rel="self" type="application/atom+xml" href="{{ own_url }}"/>
<link rel="alternate" type="text/html" href="{{ page_url }}"/>
{% for entry in entries %}
{% set change = entry.change %}
{% set project = change.memory.folder.project %}
{% set name = site.history.project_names[project] %}
<entry>
<id>{{ entry.id }}</id>
<title>{{ entry.title }} ({{ name }})</title>
<updated>{{ change.when | iso }}</updated>
{% if change.author %}
<author><name>{{ change.author }}</name></author>
{% endif %}
<link rel="alternate" type="text/html" href="{{ entry.url }}"/>
<category term="{{ project }}" label="{{ name }}"/>
{% if entry.summary %}
<summary>{{ entry.summary }}</summary>
{% endif %}
{% if entry.difference %}
<content type="html">&lt;pre style="white-space:pre-wrap"&gt;{{ entry.difference | forceescape }}&lt;/pre&gt;</content>
{% endif %}
</entry>
{% endfor %}
</feed>
