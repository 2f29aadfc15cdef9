--TEST--
Attributes, their namespaces and IDs
--FILE--
<?php
$doc = new DOMDocument;
$doc->loadXML('<!DOCTYPE r [<!ATTLIST r kind CDATA "plain">]><r xmlns:a="urn:a" a:x="1" y="2"><a:c/></r>');
$root = $doc->documentElement;
echo json_encode([$root->getAttribute('a:x'), $root->getAttribute('xmlns:a'), $root->getAttribute('kind'), $root->getAttributeNS('urn:a', 'x'),
    $root->hasAttribute('x'), $root->hasAttributeNS('urn:a', 'x'), $root->getAttributeNames(), $root->getAttributeNode('z'),
    $root->getAttributeNodeNS(null, 'y')->value, $root->attributes->getNamedItem('x')->prefix,
    $root->attributes->getNamedItemNS('urn:a', 'x')->name, $root->attributes->item(1)->name, $root->attributes->count()]), "\n";
$root->setAttribute('y', 'a & "b"');
$root->setAttributeNS('urn:b', 'b:z', '3');
$root->setAttributeNS('urn:c', 'plain', '4');
$root->setAttributeNS('http://www.w3.org/2000/xmlns/', 'xmlns:d', 'urn:d');
$root->setAttributeNode($doc->createAttribute('new'));
echo $root->setAttributeNodeNS($doc->createAttributeNS('urn:a', 'q:x'))->value, "\n";
$root->toggleAttribute('flag');
$root->className = 'wide';
echo $doc->saveXML($root), "\n";
$root->removeAttribute('xmlns:d');
$root->removeAttributeNS('urn:b', 'z');
$root->removeAttributeNode($root->getAttributeNode('new'));
foreach ($root->attributes->getIterator() as $name => $attribute) echo "$name=$attribute->value ";

$root->setIdAttribute('class', true);
$root->setIdAttributeNS('urn:c', 'plain', true);
$root->setIdAttributeNode($root->getAttributeNode('y'), true);
$root->setAttribute('class', 'narrow');
echo json_encode([$doc->getElementById('wide'), $doc->getElementById('narrow')->tagName, $root->getAttributeNode('y')->isId()]), "\n";
$root->removeAttribute('class');
var_dump($doc->getElementById("narrow"));
print_r($declaration = $root->getAttributeNode("xmlns:a"));
try { serialize($declaration); } catch (Exception $error) { echo $error->getMessage(), "\n"; }
try { $declaration->__wakeup(); } catch (Exception $error) { echo $error->getMessage(), "\n"; }
--EXPECT--
["1","urn:a","plain","1",false,true,["xmlns:a","a:x","y"],false,"2","a","x","y",2]
1
<r xmlns:a="urn:a" xmlns:b="urn:b" xmlns="urn:c" xmlns:d="urn:d" y="a &amp; &quot;b&quot;" b:z="3" plain="4" new="" a:x="" flag="" class="wide"><a:c/></r>
y=a & "b" plain=4 x= flag= class=wide [null,"r",true]
NULL
DOMNameSpaceNode Object
(
    [nodeName] => xmlns:a
    [nodeValue] => urn:a
    [nodeType] => 18
    [prefix] => a
    [localName] => a
    [namespaceURI] => urn:a
    [isConnected] => 1
    [ownerDocument] => (object value omitted)
    [parentNode] => (object value omitted)
    [parentElement] => (object value omitted)
)
Serialization of 'DOMNameSpaceNode' is not allowed, unless serialization methods are implemented in a subclass
Unserialization of 'DOMNameSpaceNode' is not allowed, unless unserialization methods are implemented in a subclass
