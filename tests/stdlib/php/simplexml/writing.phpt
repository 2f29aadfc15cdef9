--TEST--
Elements are written and unset, and shared with the DOM
--FILE--
<?php
class Page extends SimpleXMLElement {}
$xml = simplexml_load_string('<r><i>1</i><i>2</i></r>', Page::class);
$xml->a->b = 'x & y';
$xml->a['k'] = 1;
$xml->a['k'] += 2;
$xml->i[] = 3;
$xml->i = 'ambiguous';
$xml->addChild('p:c', 'a &amp; b', 'urn:p')->addAttribute('p:k', 'v', 'urn:p');
$kept = $xml->a->b[0];
unset($xml->a, $xml->i[0]);
echo $xml->asXML(), get_class($kept), " $kept\n";
try { $xml->z = []; } catch (TypeError $error) { echo $error->getMessage(), "\n"; }

$copy = clone $xml;
dom_import_simplexml($xml->i)->setAttribute('by', 'dom');
echo simplexml_import_dom(dom_import_simplexml($xml)->ownerDocument)->i['by'], json_encode(isset($copy->i['by'])), "\n";
$file = tempnam(sys_get_temp_dir(), 'xml');
var_dump($xml->i->asXML($file), (string) simplexml_load_file($file));
unlink($file);
--EXPECTF--

Warning: main(): Cannot assign to an array of nodes (duplicate subnodes or attr detected) in %s on line 8
<?xml version="1.0"?>
<r><i>2</i><i>3</i><p:c xmlns:p="urn:p" p:k="v">a &amp; b</p:c></r>
Page x & y
It's not possible to assign a complex type to properties, array given
domfalse
bool(true)
string(1) "2"
