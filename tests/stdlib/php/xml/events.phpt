--TEST--
The parser calls a handler for each event, or else the default one
--FILE--
<?php
function parse(XMLParser $parser, string ...$pieces): void {
    foreach ($pieces as $index => $piece) echo xml_parse($parser, $piece, $index === count($pieces) - 1);
    echo ' ', xml_error_string(xml_get_error_code($parser)), ' in line ', xml_get_current_line_number($parser), "\n";
}
$tell = fn (string $event) => function (XMLParser $parser, ...$values) use ($event) {
    echo $event, json_encode($values, JSON_UNESCAPED_SLASHES), ' ';
    return 1;
};
$document = '<!DOCTYPE r [<!ENTITY own "mine"><!ENTITY far SYSTEM "far.xml"><!NOTATION gif SYSTEM "viewer"><!ENTITY logo SYSTEM "logo.gif" NDATA gif>]>'
    . '<r xmlns="urn:a" xmlns:b="urn:b" b:k="&own;&lt;"><?run now?><!--note--><b:e  x=\'1\'/>a&amp;&own;&far;<![CDATA[<c>]]></r>';
foreach ([xml_parser_create(), xml_parser_create_ns(separator: '#')] as $parser) {
    xml_set_element_handler($parser, $tell('start'), $tell('end'));
    xml_set_character_data_handler($parser, $tell('text'));
    xml_set_processing_instruction_handler($parser, $tell('instruction'));
    xml_set_unparsed_entity_decl_handler($parser, $tell('unparsed'));
    xml_set_notation_decl_handler($parser, $tell('notation'));
    xml_set_external_entity_ref_handler($parser, $tell('external'));
    xml_set_start_namespace_decl_handler($parser, $tell('namespace'));
    xml_set_end_namespace_decl_handler($parser, $tell('namespace ends'));
    parse($parser, $document);
}
$parser = xml_parser_create();
xml_set_default_handler($parser, $tell('default'));
parse($parser, $document);
parse(xml_parser_create(), "<a>\n<b", '></a>');
parse(xml_parser_create(), '<a>&unknown;</a>');

$parser = xml_parser_create('ISO-8859-1');
xml_parser_set_option($parser, XML_OPTION_CASE_FOLDING, false);
xml_parser_set_option($parser, XML_OPTION_SKIP_WHITE, true);
xml_parser_set_option($parser, XML_OPTION_SKIP_TAGSTART, 1);
xml_parse_into_struct($parser, "<xa k='v'> <xb>é€</xb>one&amp;two<xb/> </xa>", $entries, $positions);
echo addcslashes(serialize($entries), "\x80..\xff"), json_encode($positions), xml_parser_get_option($parser, XML_OPTION_TARGET_ENCODING), "\n";

$parser = xml_parser_create();
@xml_set_object($parser, new class {
    private function start(XMLParser $parser) {
        echo xml_get_current_column_number($parser), ' ', xml_get_current_byte_index($parser), ' ', json_encode(@xml_parser_free($parser)), "\n";
        xml_parse($parser, '<again/>');
    }
});
@xml_set_element_handler($parser, 'start', null);
foreach ([fn () => xml_parse($parser, '<a><b/></a>', true), fn () => @xml_set_default_handler($parser, 'missing'), fn () => xml_set_default_handler($parser, []),
          fn () => xml_parser_create('KOI8-R'), fn () => new XMLParser()] as $step) {
    try {
        $step();
    } catch (Error $error) {
        echo strtok($error->getMessage(), "\0"), "\n";
    }
}
--EXPECT--
notation["gif",false,"viewer",false] unparsed["logo",false,"logo.gif",false,"gif"] start["R",{"XMLNS":"urn:a","XMLNS:B":"urn:b","B:K":"mine<"}] instruction["run","now"] start["B:E",{"X":"1"}] end["B:E"] text["a"] text["&"] text["mine"] external["far","","far.xml",false] text["<c>"] end["R"] 1 No error in line 1
notation["gif",false,"viewer",false] unparsed["logo",false,"logo.gif",false,"gif"] namespace[false,"urn:a"] namespace["b","urn:b"] start["URN:A#R",{"URN:B#K":"mine<"}] instruction["run","now"] start["URN:B#E",{"X":"1"}] end["URN:B#E"] text["a"] text["&"] text["mine"] external["far","","far.xml",false] text["<c>"] end["URN:A#R"] 1 No error in line 1
default["<r xmlns=\"urn:a\" xmlns:b=\"urn:b\" b:k=\"&own;&lt;\">"] default["<?run now?>"] default["<!--note-->"] default["<b:e  x='1'>"] default["</b:e>"] default["a"] default["&amp;"] default["&own;"] default["<c>"] default["</r>"] 1 No error in line 1
10 Mismatched tag in line 2
0 Undeclared entity error in line 1
a:5:{i:0;a:4:{s:3:"tag";s:1:"a";s:4:"type";s:4:"open";s:5:"level";i:1;s:10:"attributes";a:1:{s:1:"k";s:1:"v";}}i:1;a:4:{s:3:"tag";s:1:"b";s:4:"type";s:8:"complete";s:5:"level";i:2;s:5:"value";s:2:"\351?";}i:2;a:4:{s:3:"tag";s:1:"a";s:5:"value";s:7:"one&two";s:4:"type";s:5:"cdata";s:5:"level";i:1;}i:3;a:3:{s:3:"tag";s:1:"b";s:4:"type";s:8:"complete";s:5:"level";i:2;}i:4;a:3:{s:3:"tag";s:1:"a";s:4:"type";s:5:"close";s:5:"level";i:1;}}{"a":[0,2,4],"b":[1,3]}ISO-8859-1
3 2 false
Parser must not be called recursively
xml_set_default_handler(): Argument #2 ($handler) method class@anonymous::missing() does not exist
xml_set_default_handler(): Argument #2 ($handler) must be of type callable|string|null
xml_parser_create(): Argument #1 ($encoding) is not a supported source encoding
Cannot directly construct XMLParser, use xml_parser_create() or xml_parser_create_ns() instead
