<?php
require __DIR__ . '/xml_feed.inc';

time_on_feeds('handlers', function (string $source): void {
    $parser = xml_parser_create();
    xml_set_element_handler($parser, fn (XMLParser $parser, string $name, array $attributes): int => 0, null);
    xml_set_character_data_handler($parser, fn (XMLParser $parser, string $text): int => 0);
    xml_parse($parser, $source, true);
});
ini_set('memory_limit', '512M');
time_on_feeds('into-struct', fn (string $source): int => xml_parse_into_struct(xml_parser_create(), $source, $entries));
