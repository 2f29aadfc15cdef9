--TEST--
A reader walks nodes and attributes, expands and validates
--FILE--
<?php
set_error_handler(fn (int $level, string $message) => print(strtok($message, "\n") . "\n"));
$source = '<shop xmlns:p="urn:p" xml:lang="en"><item id="1" p:tax="9">tea <b>leaves</b></item><!--c--><other/><item id="2"/></shop>';
$reader = XMLReader::fromString($source);
while ($reader->read()) echo "$reader->depth:$reader->nodeType:$reader->name:$reader->value:$reader->attributeCount:", (int) $reader->isEmptyElement, ' ';

$reader = new XMLReader();
echo json_encode([$reader->nodeType, $reader->XML($source), $reader->read(), $reader->read(), $reader->getAttribute('id'), $reader->getAttributeNo(1),
    $reader->getAttributeNs('tax', 'urn:p'), $reader->getAttribute('none'), $reader->lookupNamespace('p'), $reader->xmlLang, $reader->readString(),
    $reader->readInnerXml(), $reader->readOuterXml(), $reader->moveToFirstAttribute(), $reader->moveToNextAttribute(), $reader->prefix, $reader->localName,
    $reader->namespaceURI, $reader->moveToAttribute('id'), $reader->moveToAttributeNo(5), $reader->moveToAttributeNs('tax', 'urn:p'), $reader->moveToElement(),
    $reader->expand()->textContent, $reader->expand($home = new DOMDocument())->ownerDocument === $home, $reader->next('item'), $reader->getAttribute('id'),
    $reader->setParserProperty(XMLReader::VALIDATE, true), $reader->getParserProperty(XMLReader::LOADDTD), $reader->close()]), "\n";

$grammar = '<element name="n" xmlns="http://relaxng.org/ns/structure/1.0"><empty/></element>';
$schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>';
$file = tempnam(sys_get_temp_dir(), 'reader');
$validate = function (XMLReader $reader, bool $is_set) {
    while (@$reader->read());
    echo json_encode([$is_set, $reader->isValid()]), "\n";
};
libxml_use_internal_errors(true);
$validate($reader = XMLReader::XML('<n/>'), $reader->setRelaxNGSchemaSource($grammar));
file_put_contents($file, $grammar);
$validate($reader = XMLReader::fromStream(fopen('data:,<m/>', 'r')), $reader->setRelaxNGSchema($file));
file_put_contents($file, $schema);
$validate($reader = XMLReader::fromUri('data:,<n>x</n>'), $reader->setSchema($file));
var_dump(XMLReader::open($file)->read(), unlink($file), $reader->open($file));
foreach ([$reader->read(...), fn () => $reader->name = 'x', fn () => XMLReader::fromString('<a/>', 'none'), fn () => $reader->getAttribute('')] as $step) {
    try {
        $step();
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
--EXPECT--
0:1:shop::2:0 1:1:item::2:0 2:3:#text:tea :0:0 2:1:b::0:0 3:3:#text:leaves:0:0 2:15:b::0:0 1:15:item::0:0 1:8:#comment:c:0:0 1:1:other::0:1 1:1:item::1:1 0:15:shop::0:0 [0,true,true,true,"1","9","9",null,"urn:p","en","tea leaves","tea <b>leaves<\/b>","<item xmlns:p=\"urn:p\" id=\"1\" p:tax=\"9\">tea <b>leaves<\/b><\/item>",true,true,"p","tax","urn:p",true,false,true,true,"tea leaves",true,true,"2",true,true,true]
[true,true]
[true,false]
[true,false]
XMLReader::open(): Unable to open source data
bool(true)
bool(true)
bool(false)
Data must be loaded before reading
Cannot modify readonly property XMLReader::$name
XMLReader::fromString(): Argument #2 ($encoding) must be a valid character encoding
XMLReader::getAttribute(): Argument #1 ($name) must not be empty
