<?php
// The cases that each PDO driver is timed on.
require __DIR__ . '/timing.php';

function time_database(PDO $db, int $statements): void
{
    $db->exec('CREATE TEMPORARY TABLE orders (id INTEGER PRIMARY KEY, customer VARCHAR(40), total DOUBLE PRECISION)');
    $values = array_map(fn (int $id): string => "($id, 'Customer number $id', $id.25)", range(1, 20000));
    $db->exec('INSERT INTO orders VALUES ' . implode(', ', $values));
    time_case('prepare-and-fetch-one', function () use ($db, $statements): void {
        for ($id = 1; $id <= $statements; ++$id) {
            $order = $db->prepare('SELECT * FROM orders WHERE id = :id');
            $order->execute(['id' => $id]);
            $order->fetch(PDO::FETCH_ASSOC);
        }
    });
    time_case('execute-again', function () use ($db, $statements): void {
        $update = $db->prepare('UPDATE orders SET customer = ? WHERE id = ?');
        $db->beginTransaction();
        for ($id = 1; $id <= 2 * $statements; ++$id) {
            $update->execute(["Renamed $id", $id]);
        }
        $db->rollBack();
    });
    time_case('fetch-all-arrays', function () use ($db): void {
        for ($round = 0; $round < 20; ++$round) {
            $db->query('SELECT * FROM orders')->fetchAll(PDO::FETCH_ASSOC);
        }
    });
    time_case('iterate-objects', function () use ($db): void {
        for ($round = 0; $round < 20; ++$round) {
            foreach ($db->query('SELECT * FROM orders', PDO::FETCH_OBJ) as $order);
        }
    });
}
