<?php
function boil(string $drink, float $seconds): Generator
{
    echo "boiling water for $drink\n";
    yield Scheduler::sleep($seconds);
    return $drink;
}

function breakfast(Scheduler $scheduler): Generator
{
    $tea = $scheduler->spawn(boil('tea', 0.2));
    $coffee = $scheduler->spawn(boil('coffee', 0.2));
    yield;
    echo "laying the table\n";
    echo 'serving ', yield $tea, ' and ', yield $coffee, "\n";
}

$scheduler = new Scheduler();
$scheduler->new_task(breakfast($scheduler));
$scheduler->run();
