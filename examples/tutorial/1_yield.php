<?php
function countdown(int $from): Generator
{
    while ($from > 0) {
        $jump = yield $from;
        $from -= $jump ?? 1;
    }
}

foreach (countdown(3) as $number) {
    echo $number, "\n";
}

$steps = countdown(10);
echo $steps->current(), "\n";
echo $steps->send(4), "\n";
