--TEST--
Errors are warnings or join the list, and a script's loader supplies entities
--FILE--
<?php
set_error_handler(function ($level, $message) { echo strtok($message, ':'), " warns\n"; });
$doc = new DOMDocument;
var_dump($doc->loadXML('<a>&missing;</a>'), libxml_get_last_error()->code, libxml_get_errors());
var_dump(libxml_use_internal_errors(true), $doc->loadXML("<a>\n&missing;</a>"));
foreach (libxml_get_errors() as $error) echo "$error->level $error->code $error->line $error->message";
libxml_clear_errors();
var_dump(libxml_get_last_error(), libxml_use_internal_errors());

libxml_set_streams_context(stream_context_create());
$source = '<!DOCTYPE a [<!ENTITY e PUBLIC "id" "data:,plain">]><a>&e;</a>';
$doc->loadXML($source, LIBXML_NOENT);
echo $doc->documentElement->textContent, "\n";
$doc->loadXML($source, LIBXML_NOENT | LIBXML_NO_XXE);
echo json_encode($doc->documentElement->textContent), "\n";
libxml_set_external_entity_loader($loader = function ($id, $uri) {
    $inner = new DOMDocument;
    $inner->loadXML("<i>$id</i>");
    Fiber::suspend();
    return fopen('data:,' . $inner->textContent, 'r');
});
$fibers = array_map(fn($name) => new Fiber(function () use ($source, $name) {
    $doc = new DOMDocument;
    $doc->loadXML(str_replace('"id"', "'$name'", $source), LIBXML_NOENT);
    echo $doc->documentElement->textContent, "\n";
}), ['first', 'second']);
foreach ($fibers as $fiber) $fiber->start();
foreach ($fibers as $fiber) $fiber->resume();
var_dump(libxml_get_external_entity_loader() === $loader, libxml_disable_entity_loader(false));
--EXPECT--
DOMDocument warns
bool(false)
int(26)
array(0) {
}
bool(false)
bool(false)
3 26 2 Entity 'missing' not defined
bool(false)
bool(true)
plain
""
first
second
Function libxml_disable_entity_loader() is deprecated since 8.0, as external entity loading is disabled by default warns
bool(true)
bool(false)
