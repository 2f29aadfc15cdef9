<?php
// The tests reach MongoCollection, MongoCursor and MongoResultException through a database.
function address(): string { return '127.0.0.1:' . getenv('MINPHP_TEST_MONGODB_PORT'); }

// It is dropped at the end.
function own_database(): MongoDB {
    $db = (new MongoClient('mongodb://' . address()))->{'test_' . getmypid()};
    register_shutdown_function($db->drop(...));
    return $db;
}

function show(mixed ...$values): void {
    echo implode(' ', array_map(fn ($value) => json_encode($value, JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), $values)), "\n";
}

function show_failure(callable $call, bool $with_message = true): void {
    try {
        $call();
        echo "no exception\n";
    } catch (Throwable $error) {
        echo get_class($error), ' ', $error->getCode(), $with_message ? ': ' . $error->getMessage() : '', "\n";
    }
}
