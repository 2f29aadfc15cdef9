<?php
/** @param resource $client */
function shout(mixed $client): Generator
{
    while ((yield Scheduler::readable($client)) && ($line = fgets($client)) !== false) {
        fwrite($client, strtoupper($line));
    }
}

/** @param resource $listener */
function listen(Scheduler $scheduler, mixed $listener): Generator
{
    while (yield Scheduler::readable($listener)) {
        $scheduler->new_task(shout(stream_socket_accept($listener)));
    }
}

/** @param resource $listener */
function visit(mixed $listener): Generator
{
    $server = stream_socket_client('tcp://' . stream_socket_get_name($listener, false));
    fwrite($server, "hello\n");
    yield Scheduler::readable($server);
    echo fgets($server);
    fclose($listener);
}

$listener = stream_socket_server('tcp://127.0.0.1:0');
$scheduler = new Scheduler();
$scheduler->new_task(listen($scheduler, $listener));
$scheduler->new_task(visit($listener));
$scheduler->run();
