<?php
// The document that the parser and the reader are timed on.
require __DIR__ . '/timing.php';

function feed(int $entries): string
{
    $entry = fn (int $id): string => "<entry id=\"$id\" lang=\"en\"><title>News &amp; views $id</title><seen/></entry>\n";
    return '<feed>' . implode(array_map($entry, range(1, $entries))) . '</feed>';
}

/** Times the work on many small documents, and on a large one. */
function time_on_feeds(string $label, Closure $work): void
{
    foreach (['small' => [3, 10000], 'large' => [60000, 1]] as $size => [$entries, $rounds]) {
        $source = feed($entries);
        time_case("$label-$size", function () use ($work, $source, $rounds): void {
            for ($round = 0; $round < $rounds; ++$round) {
                $work($source);
            }
        });
    }
}
