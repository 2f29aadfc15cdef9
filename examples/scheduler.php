<?php
// Generators as tasks: they take turns at each yield, sleep without holding up the rest, and wait for each other.

function count_down(string $name, int $from): Generator
{
    for ($left = $from; $left > 0; $left--) {
        echo "$name: $left\n";
        yield;
    }
}

function brew(string $drink, float $seconds): Generator
{
    yield Scheduler::sleep($seconds);
    echo "the $drink is ready\n";
    return $drink;
}

function breakfast(Scheduler $scheduler): Generator
{
    $tea = $scheduler->spawn(brew('tea', 0.5));
    $coffee = $scheduler->spawn(brew('coffee', 0.1));
    $drinks = [yield $tea, yield $coffee];
    echo 'serving ', implode(' and ', $drinks), "\n";
}

$scheduler = new Scheduler();
$scheduler->new_task(count_down('eggs', 3));
$scheduler->new_task(count_down('toast', 2));
$scheduler->new_task(breakfast($scheduler));
$scheduler->run();
