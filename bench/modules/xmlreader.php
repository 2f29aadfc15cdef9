<?php
require __DIR__ . '/xml_feed.inc';

time_on_feeds('read', function (string $source): void {
    for ($reader = XMLReader::fromString($source); $reader->read();) {
        $reader->nodeType === XMLReader::ELEMENT && $reader->name === 'entry' ? $reader->getAttribute('id') : $reader->value;
    }
});
