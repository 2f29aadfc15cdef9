--TEST--
Documents are loaded, saved, validated and included
--FILE--
<?php
$file = tempnam(sys_get_temp_dir(), 'dom');
$maker = new DOMImplementation;
$doc = $maker->createDocument('urn:r', 'r:root', $maker->createDocumentType('root', '-//P', 'root.dtd'));
$doc->documentElement->append($doc->createElement('b'), $doc->createComment('c'));
$doc->formatOutput = $maker->hasFeature('XML', '1.0');
echo $doc->save($file), ' ', file_get_contents($file);
$doc->preserveWhiteSpace = false;
$doc->load($file);
echo $doc->documentElement->firstChild->C14N(), $doc->C14N(true, true), ' ', $doc->C14NFile($file, false, false, ['query' => '//b']), "\n";

$doc = new DOMDocument;
$doc->loadHTML('<title>T</title><p id=a>é<br>x');
echo $doc->saveHTML($doc->getElementsByTagName('br')->item(0)), $doc->getElementById('a')->tagName, "\n";
$doc->getElementById('a')->textContent = '<&>';
echo $doc->saveHTML();
var_dump($doc->saveHTMLFile($file) > 0, $doc->loadHTMLFile($file), $doc->getElementsByTagName('p')[0]->nodeValue);

libxml_use_internal_errors(true);
$schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n"><complexType><attribute name="v" type="int" default="7"/></complexType></element></schema>';
$grammar = '<element name="n" xmlns="http://relaxng.org/ns/structure/1.0"><empty/></element>';
foreach (['<n/>', '<n v="x"/>'] as $source) {
    $doc->loadXML("<!DOCTYPE n [<!ELEMENT n EMPTY>]>$source");
    $results = [$doc->validate(), $doc->relaxNGValidateSource($grammar), file_put_contents($file, $grammar) && $doc->relaxNGValidate($file),
        $doc->schemaValidateSource($schema), file_put_contents($file, $schema) && $doc->schemaValidate($file, LIBXML_SCHEMA_CREATE)];
    echo json_encode($results), $doc->saveXML($doc->documentElement), "\n";
}

file_put_contents($file, 'included');
$doc->loadXML("<r xmlns:i='http://www.w3.org/2001/XInclude'><i:include href='$file' parse='text'/></r>");
echo $doc->xinclude(), $doc->documentElement->textContent, "\n";
unlink($file);

class Marked extends DOMElement {}
$doc->registerNodeClass('DOMElement', 'Marked');
$doc->loadXML('<!DOCTYPE r [<!ENTITY e "x<i/>"><!NOTATION n SYSTEM "viewer">]><r xmlns="urn:r">&e;<a/><a/></r>');
echo get_class($doc->documentElement), ' ', $doc->doctype->entities['e']->textContent, ' ', $doc->doctype->notations->item(0)->systemId, "\n";
echo $doc->getElementsByTagNameNS('urn:r', '*')->count(), $doc->documentElement->getElementsByTagNameNS('*', 'a')->length,
    iterator_count($doc->documentElement->getElementsByTagName('a')->getIterator()), "\n";
--EXPECT--
116 <?xml version="1.0"?>
<!DOCTYPE root PUBLIC "-//P" "root.dtd">
<r:root xmlns:r="urn:r">
  <b/>
  <!--c-->
</r:root>
<b xmlns:r="urn:r"></b><r:root xmlns:r="urn:r"><b></b><!--c--></r:root> 7
<br>p
<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN" "http://www.w3.org/TR/REC-html40/loose.dtd">
<html><head><title>T</title></head><body><p id="a">&lt;&amp;&gt;</p></body></html>
bool(true)
bool(true)
string(3) "<&>"
[true,true,true,true,true]<n v="7"/>
[false,false,false,false,false]<n v="x"/>
1included
Marked x viewer
322
