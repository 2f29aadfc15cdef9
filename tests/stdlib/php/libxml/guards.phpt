--TEST--
What would crash or hang the library is refused, and a callback cannot free what the library is using
--FILE--
<?php
function attempt(callable $step) {
    try { echo json_encode($step()), "\n"; } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
libxml_use_internal_errors(true);
$doc = new DOMDocument;
$doc->loadXML(str_repeat('<a>', 100_000) . str_repeat('</a>', 100_000), LIBXML_PARSEHUGE);
(new Fiber(fn() => attempt(fn() => clone $doc)))->start();
attempt(fn() => $doc->createDocumentFragment()->appendXML(str_repeat('<a>', 300) . str_repeat('</a>', 300)));

$doc->loadXML('<!DOCTYPE r [<!ENTITY a "&b;"><!ENTITY b "&a;"><!ENTITY c "text">]><r/>');
attempt(fn() => $doc->createElement('loop', '&a;')->hasChildNodes());
$doc->createDocumentFragment()->appendXML('<e k="&c;"/>');
attempt(fn() => $doc->doctype->entities['c']->firstChild->ownerDocument === $doc);

$doc->loadXML('<r xmlns:i="http://www.w3.org/2001/XInclude"><i:include href="data:,x" parse="text"/></r>');
$inclusion = $doc->documentElement->firstChild;
libxml_set_external_entity_loader(function ($id, $uri) use ($doc) {
    attempt(fn() => $doc->documentElement);
    return $uri;
});
attempt(fn() => [$doc->xinclude(), $doc->textContent, $inclusion->nodeName, $inclusion->parentNode]);

$xpath = new DOMXPath($doc);
$xpath->registerNamespace('my', 'urn:my');
$xpath->registerPhpFunctionNS('urn:my', 'steal', fn(array $nodes) => (new DOMDocument)->adoptNode($nodes[0]));
attempt(fn() => $xpath->query('/*[my:steal(.)]'));
--EXPECT--
Maximum call stack size reached. Is the XML nested too deeply?
false
false
true
The document cannot be used while it is being validated or its inclusions are being loaded
[1,"x","i:include",null]
A node cannot leave its document while an XPath expression is evaluated on that
