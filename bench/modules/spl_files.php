<?php
// SplFileObject over lines and CSV records, and a drawn tree.
require __DIR__ . '/timing.php';

/** Writes the text to a temporary file object, and walks it so many times. */
function walk_file(string $text, int $flags, int $times): void
{
    for ($round = 0; $round < $times; ++$round) {
        $file = new SplTempFileObject();
        $file->setCsvControl(',', '"', '');
        $file->fwrite($text);
        $file->setFlags($flags);
        foreach ($file as $element) {
        }
    }
}

$row = "1042,\"Ada, Countess\",London,3.25\n";
time_case('lines-small', fn () => walk_file(str_repeat($row, 5), 0, 20_000));
time_case('lines-large', fn () => walk_file(str_repeat($row, 50_000), SplFileObject::DROP_NEW_LINE, 8));
time_case('csv-large', fn () => walk_file(str_repeat($row, 50_000), SplFileObject::READ_CSV, 1));
$tree = array_fill(0, 30, array_fill(0, 30, range(1, 30)));
time_case('tree', fn () => iterator_to_array(new RecursiveTreeIterator(new RecursiveArrayIterator($tree)), false));
