<?php
// SimpleXML: loading, reading, converting and writing.
require __DIR__ . '/timing.php';

$item = '<item id="7"><title>A title</title><price>12.5</price><tags><tag>a</tag><tag>b</tag></tags></item>';
$feed = simplexml_load_string('<feed>' . str_repeat($item, 10_000) . '</feed>');

$cases = [
    'load_small' => function () use ($item): void {
        for ($i = 0; $i < 25_000; $i++) $title = (string) simplexml_load_string($item)->title;
    },
    'read_large' => function () use ($feed): void {
        for ($i = 0; $i < 40; $i++) {
            foreach ($feed->item as $each) $line = $each['id'] . $each->title . (float) $each->price . count($each->tags->tag);
        }
    },
    'to_json' => function () use ($feed): void {
        for ($i = 0; $i < 12; $i++) json_encode($feed);
    },
    'write' => function (): void {
        for ($i = 0; $i < 15; $i++) {
            $rows = new SimpleXMLElement('<rows/>');
            for ($n = 0; $n < 10_000; $n++) {
                $row = $rows->addChild('row');
                $row['n'] = $n;
                $row->name = 'text';
            }
            $rows->asXML();
        }
    },
];
foreach ($cases as $label => $case) time_case($label, $case);
