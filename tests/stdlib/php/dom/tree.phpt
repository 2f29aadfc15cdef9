--TEST--
Nodes are made, inserted, compared and removed as on PHP
--FILE--
<?php
function attempt(callable $step) {
    try { echo json_encode($step()), "\n"; } catch (Throwable $error) { echo get_class($error), " {$error->getCode()}: {$error->getMessage()}\n"; }
}
$doc = new DOMDocument('1.0', 'UTF-8');
$root = $doc->appendChild($doc->createElement('shelf', 'a &amp; b'));
$book = $root->insertBefore($doc->createElementNS('urn:b', 'b:book'), $root->firstChild);
$book->append($doc->createCDATASection('<raw>'), $doc->createComment('note'), 'tail');
$book->prepend($doc->createProcessingInstruction('sort', 'last'), $doc->createEntityReference('amp'));
$book->before('first');
$book->after($doc->createTextNode('second'));
$root->replaceChild(new DOMElement('end'), $root->lastChild);
$root->lastChild->insertAdjacentText('afterbegin', 'in');
$root->lastChild->insertAdjacentElement('beforebegin', $doc->createElement('gap'))->replaceWith('x', 'y');
echo $doc->saveXML();
attempt(fn() => [$root->childNodes->length, $root->normalize(), $doc->normalizeDocument(), count($root->childNodes)]);
attempt(fn() => [$book->getNodePath(), $book->getLineNo(), $book->hasChildNodes(), $book->hasAttributes(), $book->isSupported('XML', '2.0')]);
attempt(fn() => [$book->lookupPrefix('urn:b'), $book->lookupNamespaceURI('b'), $book->isDefaultNamespace('urn:b')]);
attempt(fn() => [$book->isEqualNode($book->cloneNode(true)), $book->isEqualNode($book->cloneNode()), $book->isSameNode(clone $book)]);
attempt(fn() => [$root->contains($book), $book->compareDocumentPosition($root), $book->compareDocumentPosition($root->lastChild), $book->getRootNode() === $doc]);
attempt(fn() => $book->appendChild($root));
attempt(fn() => $root->removeChild($book->firstChild));
attempt(fn() => $root->appendChild((new DOMDocument)->createElement('alien')));
attempt(fn() => $root->append(1));
attempt(fn() => $root->nodeType = 2);
attempt(fn() => serialize($root));
attempt(fn() => unserialize('O:7:"DOMText":0:{}'));

$fragment = $doc->createDocumentFragment();
$fragment->appendXML('<one/>two');
$fragment->prepend('zero');
$fragment->append($doc->importNode(new DOMComment('three')), $doc->adoptNode(new DOMCdataSection('four')));
$book->replaceChildren($fragment);
$fragment->replaceChildren('left');
$root->lastChild->remove();
echo $doc->saveXML($root), $doc->saveXML($fragment), "\n";

$text = $book->firstChild;
$text->appendData('-été');
$text->insertData(0, '>');
$text->deleteData(1, 1);
$text->replaceData(5, 1, 'E');
$text->data .= '!';
attempt(fn() => [$text->substringData(4, 3), $text->length, $text->splitText(2)->data, $text->wholeText, $text->isWhitespaceInElementContent(), (new DOMText(' '))->isElementContentWhitespace()]);
attempt(fn() => $text->substringData(9, 1));
$text->before('[');
$text->after(']');
$text->nextSibling->replaceWith(')');
$text->remove();
echo $book->textContent, "\n";

$other = new DOMDocument;
$other->append($other->createElement('a'));
$other->prepend($other->createComment('c'));
$other->replaceChildren($other->lastChild);
foreach ([new DOMDocumentFragment, new DOMEntityReference('e'), new DOMProcessingInstruction('p', 'q'), $other->firstChild] as $node)
    echo $node->nodeName, ' ', $node->nodeType, ' ', json_encode($node->nodeValue), "\n";
var_dump(new DOMAttr('k', 'v'));
--EXPECT--
<?xml version="1.0" encoding="UTF-8"?>
<shelf>first<b:book xmlns:b="urn:b"><?sort last?>&amp;<![CDATA[<raw>]]><!--note-->tail</b:book>secondxy<end>in</end></shelf>
[6,null,null,4]
["\/shelf\/b:book",0,true,false,true]
["b","urn:b",false]
[true,false,false]
[true,10,4,true]
DOMException 3: Hierarchy Request Error
DOMException 8: Not Found Error
DOMException 4: Wrong Document Error
TypeError 0: DOMElement::append(): Argument #1 must be of type DOMNode|string, int given
Error 0: Cannot modify readonly property DOMElement::$nodeType
Exception 0: Serialization of 'DOMElement' is not allowed, unless serialization methods are implemented in a subclass
Exception 0: Unserialization of 'DOMText' is not allowed, unless unserialization methods are implemented in a subclass
<shelf>first<b:book xmlns:b="urn:b">zero<one/>two<!--three--><![CDATA[four]]></b:book>secondxy</shelf>left
["-Et",9,"ro-Et\u00e9!",">ero-Et\u00e9!",false,true]
DOMException 1: Index Size Error
[)ro-Eté!twofour
#document-fragment 11 null
e 5 null
p 7 "q"
a 1 ""
object(DOMAttr)#9 (22) {
  ["name"]=>
  string(1) "k"
  ["specified"]=>
  bool(true)
  ["value"]=>
  string(1) "v"
  ["ownerElement"]=>
  NULL
  ["schemaTypeInfo"]=>
  NULL
  ["nodeName"]=>
  string(1) "k"
  ["nodeValue"]=>
  string(1) "v"
  ["nodeType"]=>
  int(2)
  ["parentNode"]=>
  NULL
  ["parentElement"]=>
  NULL
  ["childNodes"]=>
  string(22) "(object value omitted)"
  ["firstChild"]=>
  string(22) "(object value omitted)"
  ["lastChild"]=>
  string(22) "(object value omitted)"
  ["previousSibling"]=>
  NULL
  ["nextSibling"]=>
  NULL
  ["attributes"]=>
  NULL
  ["isConnected"]=>
  bool(false)
  ["namespaceURI"]=>
  NULL
  ["prefix"]=>
  string(0) ""
  ["localName"]=>
  string(1) "k"
  ["baseURI"]=>
  NULL
  ["textContent"]=>
  string(1) "v"
}
