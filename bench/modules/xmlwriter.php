<?php
require __DIR__ . '/timing.php';

foreach (['small' => [3, 30000], 'large' => [150000, 1]] as $size => [$entries, $rounds]) {
    time_case("write-$size", function () use ($entries, $rounds): void {
        for ($round = 0; $round < $rounds; ++$round) {
            $writer = XMLWriter::toMemory();
            $writer->startElement('feed');
            for ($id = 0; $id < $entries; ++$id) {
                $writer->startElement('entry');
                $writer->writeAttribute('id', (string) $id);
                $writer->writeElement('title', 'News & views');
                $writer->endElement();
            }
            $writer->endElement();
            $writer->outputMemory();
        }
    });
}
