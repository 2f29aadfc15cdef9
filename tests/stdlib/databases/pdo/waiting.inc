<?php
// Ten connections wait for one lock at once, so none can have held the thread.
function check_waiting(string $lock, string $unlock, string $sleep): void {
    Co\run(function () use ($lock, $unlock, $sleep) {
        $holder = connect();
        $holder->query($lock);
        $arrivals = new Co\Channel(10);
        $done = new Co\Channel(10);
        for ($index = 0; $index < 10; ++$index) {
            go(function () use ($lock, $unlock, $arrivals, $done) {
                $arrivals->push($db = connect());
                $db->query($lock);
                $done->push($db->query($unlock)->fetchColumn());
            });
        }
        for ($index = 0; $index < 10; ++$index) $busy = $arrivals->pop();
        Co::sleep(0.001);
        attempt(fn () => $busy->query('SELECT 1'));
        $holder->query($unlock);
        for ($index = 0; $index < 10; ++$index) echo $done->pop();
        echo "\n";

        Co::cancel(go(function () use ($holder, $sleep) {
            attempt(fn () => $holder->query($sleep), fn () => $holder->query('SELECT 1'));
        }));
    });
}

// A persistent connection is used again, unless it is in a transaction or another coroutine has it.
function check_persistence(string $own_id): void {
    $open = fn () => connect(options: [PDO::ATTR_PERSISTENT => true]);
    $id = fn (PDO $db) => $db->query($own_id)->fetchColumn();
    $first = $id($open());
    $held = $open();
    show($id($held) === $first);
    Co\run(fn () => show($id($open()) === $first));
    $held->beginTransaction();
    $held = null;
    show($id($open()) === $first, $open()->inTransaction());
}
