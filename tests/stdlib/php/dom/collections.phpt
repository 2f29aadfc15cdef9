--TEST--
An element's attributes, one by one and as a map, and a list of nodes
--FILE--
<?php
$document = new DOMDocument;
$document->loadXML('<a xmlns:n="urn:n" id="1" n:k="2"><b/><c/></a>');
$a = $document->documentElement;
assert($a instanceof DOMElement && $a instanceof DOMNode);
function show(...$values) { echo json_encode($values), "\n"; }
show($a->getAttribute('id'), $a->getAttributeNS('urn:n', 'k'), $a->getAttributeNames(), $a->hasAttribute('x'), $a->hasAttributeNS('urn:n', 'k'));
$a->setAttribute('x', 'y');
$a->setAttributeNS('urn:m', 'm:z', '3');
$a->setAttributeNode(new DOMAttr('made', '4'));
$a->setAttributeNodeNS($document->createAttributeNS('urn:n', 'n:empty'));
show($a->toggleAttribute('flag'), $a->toggleAttribute('x'), $document->saveXML($a));
$a->setIdAttribute('id', true);
$a->setIdAttributeNS('urn:n', 'k', true);
$a->setIdAttributeNode($a->getAttributeNode('made'), false);
show($a->getAttributeNode('id')->isId(), $a->getAttributeNodeNS('urn:n', 'k')->isId(), $a->getAttributeNode('made')->isId());
$map = $a->attributes;
show($map instanceof DOMNamedNodeMap, $map->count(), $map->item(1)->nodeName, $map->getNamedItem('made')->value,
    $map->getNamedItemNS('urn:m', 'z')->value, array_keys(iterator_to_array($map->getIterator())));
$a->removeAttribute('id');
$a->removeAttributeNS('urn:m', 'z');
show($a->removeAttributeNode($a->getAttributeNode('made'))->value, $map->count());
$list = $a->childNodes;
show($list instanceof DOMNodeList, $list->count(), $list->item(1)->nodeName, $list->item(2), iterator_count($list->getIterator()));
$space = $a->getAttributeNode('xmlns:n');
show($space instanceof DOMNameSpaceNode);
foreach ([fn() => $a->__sleep(), fn() => $space->__sleep(), fn() => $space->__wakeup()] as $refused) {
    try { $refused(); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
}
$simple = new SimpleXMLElement('<a k="v">text<b>1</b></a>');
show($simple->__toString(), $simple->__debugInfo());
--EXPECT--
["1","2",["xmlns:n","id","n:k"],false,true]
[true,false,"<a xmlns:n=\"urn:n\" xmlns:m=\"urn:m\" id=\"1\" n:k=\"2\" m:z=\"3\" made=\"4\" n:empty=\"\" flag=\"\"><b\/><c\/><\/a>"]
[true,true,false]
[true,6,"n:k","4","3",["id","k","z","made","empty","flag"]]
["4",3]
[true,2,"c",null,2]
[true]
Serialization of 'DOMElement' is not allowed, unless serialization methods are implemented in a subclass
Serialization of 'DOMNameSpaceNode' is not allowed, unless serialization methods are implemented in a subclass
Unserialization of 'DOMNameSpaceNode' is not allowed, unless unserialization methods are implemented in a subclass
["text",{"@attributes":{"k":"v"},"b":"1"}]
