--TEST--
Elements are read, cast, walked and queried
--FILE--
<?php
$xml = new SimpleXMLElement('<r xmlns:a="urn:a" k="0"><i>1</i><i p="q">2.5</i><e/><n><m>t</m></n><a:s a:t="u">v</a:s></r>');
var_dump($xml, $xml->i);
echo json_encode([(array) $xml->n, (int) $xml->i, $xml->i + $xml->i[1], "{$xml->n->m}", count($xml), $xml->i->count(), $xml->i[1]['p']->getName()]), "\n";
echo json_encode([(bool) $xml->e, (bool) $xml->e[0], (bool) $xml->none, isset($xml->i[2]), empty($xml['k']), $xml->none ?? 'null', $xml->i == 1]), "\n";
echo $xml->children('a', true)->s, $xml->children('urn:a')->attributes('urn:a')->t, json_encode([$xml->getNamespaces(true), $xml->getDocNamespaces()]), "\n";
$xml->registerXPathNamespace('z', 'urn:a');
echo implode(',', $xml->xpath('z:s | //@p | //m/text()')), ' ', $xml->n->asXML(), $xml->e->saveXML(), "\n";
foreach ($xml->i as $name => $item) echo "$name=$item ";
$walk = new RecursiveIteratorIterator(new SimpleXMLIterator($xml->asXML()), RecursiveIteratorIterator::SELF_FIRST);
foreach ($walk as $name => $item) echo $walk->getDepth(), $name, ' ';
for ($xml->rewind(); $xml->valid(); $xml->next()) echo $xml->key(), $xml->current(), $xml->hasChildren() ? $xml->getChildren()->count() : '', ' ';
try { $xml->current(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
--EXPECT--
object(SimpleXMLElement)#1 (4) {
  ["@attributes"]=>
  array(1) {
    ["k"]=>
    string(1) "0"
  }
  ["i"]=>
  array(2) {
    [0]=>
    string(1) "1"
    [1]=>
    string(3) "2.5"
  }
  ["e"]=>
  object(SimpleXMLElement)#3 (0) {
  }
  ["n"]=>
  object(SimpleXMLElement)#4 (1) {
    ["m"]=>
    string(1) "t"
  }
}
object(SimpleXMLElement)#2 (2) {
  [0]=>
  string(1) "1"
  [1]=>
  string(3) "2.5"
}
[{"m":"t"},1,3.5,"t",4,2,"p"]
[true,false,false,false,true,"null",true]
vu[{"a":"urn:a"},{"a":"urn:a"}]
q,t,v <n><m>t</m></n><e/>
i=1 i=2.5 0i 0i 0e 0n 1m i1 i2.5 e n1 Iterator not initialized or already consumed
