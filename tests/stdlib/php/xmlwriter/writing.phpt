--TEST--
The methods and the functions write the same document
--FILE--
<?php
$object = XMLWriter::toMemory();
$handle = xmlwriter_open_memory();
$steps = [
    [$object->setIndent(...), xmlwriter_set_indent(...), [true]],
    [$object->setIndentString(...), xmlwriter_set_indent_string(...), ['  ']],
    [$object->startDocument(...), xmlwriter_start_document(...), ['1.0', 'UTF-8']],
    [$object->startDtd(...), xmlwriter_start_dtd(...), ['shop']],
    [$object->writeDtdElement(...), xmlwriter_write_dtd_element(...), ['shop', 'ANY']],
    [$object->startDtdElement(...), xmlwriter_start_dtd_element(...), ['item']],
    [$object->text(...), xmlwriter_text(...), ['EMPTY']],
    [$object->endDtdElement(...), xmlwriter_end_dtd_element(...), []],
    [$object->writeDtdAttlist(...), xmlwriter_write_dtd_attlist(...), ['item', 'id ID #IMPLIED']],
    [$object->startDtdAttlist(...), xmlwriter_start_dtd_attlist(...), ['shop']],
    [$object->endDtdAttlist(...), xmlwriter_end_dtd_attlist(...), []],
    [$object->writeDtdEntity(...), xmlwriter_write_dtd_entity(...), ['owner', 'Ann']],
    [$object->startDtdEntity(...), xmlwriter_start_dtd_entity(...), ['none', true]],
    [$object->endDtdEntity(...), xmlwriter_end_dtd_entity(...), []],
    [$object->endDtd(...), xmlwriter_end_dtd(...), []],
    [$object->writePi(...), xmlwriter_write_pi(...), ['first', 'a']],
    [$object->startPi(...), xmlwriter_start_pi(...), ['second']],
    [$object->endPi(...), xmlwriter_end_pi(...), []],
    [$object->startElement(...), xmlwriter_start_element(...), ['shop']],
    [$object->writeAttribute(...), xmlwriter_write_attribute(...), ['name', '"é" & <co>']],
    [$object->writeAttributeNs(...), xmlwriter_write_attribute_ns(...), ['p', 'a', 'urn:p', '1']],
    [$object->startAttribute(...), xmlwriter_start_attribute(...), ['empty']],
    [$object->endAttribute(...), xmlwriter_end_attribute(...), []],
    [$object->startAttributeNs(...), xmlwriter_start_attribute_ns(...), ['p', 'b', null]],
    [$object->writeElement(...), xmlwriter_write_element(...), ['item']],
    [$object->writeElementNs(...), xmlwriter_write_element_ns(...), ['q', 'item', 'urn:q', 'a < b']],
    [$object->writeComment(...), xmlwriter_write_comment(...), ['note']],
    [$object->startComment(...), xmlwriter_start_comment(...), []],
    [$object->endComment(...), xmlwriter_end_comment(...), []],
    [$object->startElementNs(...), xmlwriter_start_element_ns(...), [null, 'box', 'urn:d']],
    [$object->writeCdata(...), xmlwriter_write_cdata(...), ['<raw>']],
    [$object->startCdata(...), xmlwriter_start_cdata(...), []],
    [$object->endCdata(...), xmlwriter_end_cdata(...), []],
    [$object->writeRaw(...), xmlwriter_write_raw(...), ['<b/>']],
    [$object->fullEndElement(...), xmlwriter_full_end_element(...), []],
    [$object->endElement(...), xmlwriter_end_element(...), []],
    [$object->writeDtd(...), xmlwriter_write_dtd(...), ['late']],
    [$object->endDocument(...), xmlwriter_end_document(...), []],
];
foreach ($steps as $index => [$method, $function, $arguments]) {
    if ($method(...$arguments) !== $function($handle, ...$arguments)) echo "step $index differs\n";
}
echo $object->outputMemory(false);
var_dump($object->flush() === xmlwriter_output_memory($handle), xmlwriter_flush($handle));

$stream = fopen('php://memory', 'w+');
$writer = XMLWriter::toStream($stream);
$writer->writeElement('flushed');
var_dump($writer->flush());
$writer->writeElement('dropped');
$writer = null;
echo stream_get_contents($stream, offset: 0), "\n";
XMLWriter::toUri('php://output')->writeElement('a');
xmlwriter_open_uri('php://output')->writeElement('b');
foreach ([fn () => $object->openMemory() && $object->startElement('-1'), fn () => (new XMLWriter())->text(''), fn () => $object->openUri(''),
          fn () => XMLWriter::toUri(__DIR__ . '/missing/a.xml')] as $step) {
    try {
        $step();
    } catch (Error $error) {
        echo "\n", $error->getMessage();
    }
}
--EXPECTF--
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE shop [
  <!ELEMENT shop ANY>
  <!ELEMENT item EMPTY>
  <!ATTLIST item id ID #IMPLIED>
  <!ATTLIST shop>
  <!ENTITY owner "Ann">
  <!ENTITY % none>
]>
<?first a?>
<?second?>
<shop name="&quot;é&quot; &amp; &lt;co&gt;" p:a="1" empty="" p:b="" xmlns:p="urn:p">
  <item/>
  <q:item xmlns:q="urn:q">a &lt; b</q:item>
  <!--note-->
  <!---->
  <box xmlns="urn:d"><![CDATA[<raw>]]><![CDATA[]]><b/></box>
</shop>
<!DOCTYPE late>
bool(true)
string(0) ""
int(10)
<flushed/><dropped/>
<a/><b/>
XMLWriter::startElement(): Argument #2 must be a valid element name, "-1" given
Invalid or uninitialized XMLWriter object
XMLWriter::openUri(): Argument #1 ($uri) must not be empty
XMLWriter::toUri(): Argument #1 ($uri) must resolve to a valid file path
