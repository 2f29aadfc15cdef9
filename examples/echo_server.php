<?php
// An echo server with a task for each client. Usage: echo_server.php [PORT]; port 0 picks a free one.

/** @param resource $client */
function serve(mixed $client): Generator
{
    stream_set_blocking($client, false);
    while (yield Scheduler::readable($client)) {
        $bytes = @fread($client, 65536);
        if ($bytes === false || ($bytes === '' && feof($client))) {
            break;
        }
        // Nothing more is read until this is sent, so a client that stops reading cannot fill the server's memory.
        while (($sent = @fwrite($client, $bytes)) !== strlen($bytes)) {
            if ($sent === false) {
                break 2;
            }
            $bytes = substr($bytes, $sent);
            yield Scheduler::writable($client);
        }
    }
    fclose($client);
}

/** @param resource $listener */
function accept_clients(Scheduler $scheduler, mixed $listener): Generator
{
    while (yield Scheduler::readable($listener)) {
        $accepted = 0;
        while ($client = @stream_socket_accept($listener, 0)) {
            $scheduler->new_task(serve($client));
            $accepted++;
        }
        if ($accepted === 0) {
            yield Scheduler::sleep(0.05);  // Out of descriptors: some client has to leave first.
        }
    }
}

$context = stream_context_create(['socket' => ['backlog' => 4096]]);
$listener = stream_socket_server('tcp://127.0.0.1:' . ($argv[1] ?? 9000), context: $context) or exit(1);
echo 'Listening on ', stream_socket_get_name($listener, false), "\n";

$scheduler = new Scheduler();
$scheduler->new_task(accept_clients($scheduler, $listener));
$scheduler->run();
