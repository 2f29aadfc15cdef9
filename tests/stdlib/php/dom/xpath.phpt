--TEST--
XPath gives nodes and scalars, and calls PHP functions, which may query again and change the tree
--FILE--
<?php
$doc = new DOMDocument;
$doc->loadXML('<r xmlns:a="urn:a"><a:i n="1">one</a:i><a:i n="2">two</a:i><i>it\'s "3"</i></r>');
$xpath = new DOMXPath($doc);
$xpath->registerNamespace('php', 'http://php.net/xpath');
$xpath->registerNamespace('my', 'urn:my');
echo json_encode([$xpath->query('//a:i')->length, $xpath->evaluate('sum(//@n)'), $xpath->evaluate('boolean(i)'),
    $xpath->query('namespace::a')[0]->nodeValue, $xpath->evaluate('count(i[. = ' . DOMXPath::quote('it\'s "3"') . '])')]), "\n";
var_dump(@$xpath->query('//a:i', null, false));
try { $xpath->evaluate('php:function("strrev", "ab")'); } catch (Error $error) { echo $error->getMessage(), "\n"; }
$xpath->registerPhpFunctions(['strrev', 'first' => fn(array $nodes) => $nodes[0]]);
echo $xpath->evaluate('php:functionString("strrev", //a:i)'), $xpath->evaluate('name(php:function("first", //i))'), "\n";
try { $xpath->evaluate('php:function("trim", "ab")'); } catch (Error $error) { echo $error->getMessage(), "\n"; }
$xpath->registerPhpFunctionNS('urn:my', 'take', function (array $nodes) use ($xpath) {
    $nodes[0]->remove();
    return $xpath->query('//*')->length > 1;
});
foreach ($xpath->query('/r/*[my:take(.)]') as $node) echo $node->textContent, ' ';
echo $doc->saveXML($xpath->document->documentElement), "\n";
--EXPECT--
[2,3,true,"urn:a",1]
bool(false)
No callbacks were registered
enoi
No callback handler "trim" registered
one two <r xmlns:a="urn:a"/>
