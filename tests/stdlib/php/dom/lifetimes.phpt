--TEST--
A node outlives its parent, its namespace's declaration and its document; one that nothing holds is freed
--FILE--
<?php
function load(string $source): DOMDocument { $doc = new DOMDocument; $doc->loadXML($source); return $doc; }
$doc = load('<r><p xmlns:a="urn:a"><a:c a:k="v">text</a:c></p></r>');
$inner = $doc->documentElement->firstChild->firstChild;
$attribute = $inner->attributes[0];
$doc->documentElement->textContent = '';
echo $inner->namespaceURI, json_encode($inner->parentNode), "\n";
$other = load('<o/>');
$other->documentElement->append($other->adoptNode($inner));
unset($doc);
echo $other->saveXML($other->documentElement), "\n";
$other->loadXML('<new/>');
unset($inner, $other);
echo "$attribute->nodeName $attribute->namespaceURI $attribute->value {$attribute->ownerDocument->documentElement->tagName}\n";

$doc = load('<r>a<b/></r>');
$root = $doc->documentElement;
$merged = $root->insertBefore(new DOMText('b'), $root->lastChild);
$root->normalize();
echo $root->firstChild->data, ' ', $merged->data, ' ', json_encode($merged->parentNode), "\n";

$before = memory_get_usage();
for ($i = 0; $i < 5000; $i++) $root->appendChild($doc->createElement('e', str_repeat('x', 100)))->remove();
var_dump(memory_get_usage() - $before < 20_000);
--EXPECT--
urn:anull
<o><a:c xmlns:a="urn:a" a:k="v">text</a:c></o>
a:k urn:a v o
ab b null
bool(true)
