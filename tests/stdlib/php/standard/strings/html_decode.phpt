--TEST--
Decoding knows the entities of each document type
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(html_entity_decode('&eacute;&#x20AC;&#65;&apos;&#0;&#xD800;&amp;lt;&nope;'), html_entity_decode('&apos;&NotEqualTilde;', ENT_QUOTES | ENT_HTML5));
show(htmlspecialchars_decode('&lt;&#39;&eacute;&#65;&quot;', ENT_COMPAT), bin2hex(html_entity_decode('&eacute;&euro;', ENT_QUOTES, 'ISO-8859-1')));
foreach ([ENT_HTML401, ENT_HTML5] as $type) {
    $table = get_html_translation_table(HTML_ENTITIES, ENT_QUOTES | $type);
    echo count($table), ' ', count(array_filter($table, fn($entity, $text) => html_entity_decode($entity, ENT_QUOTES | $type) === "$text", ARRAY_FILTER_USE_BOTH)), "\n";
}
--EXPECT--
["é€A&apos;&#0;&#xD800;&lt;&nope;","'≂̸"]
["<&#39;&eacute;&#65;\"","e9266575726f3b"]
253 253
1511 1511
