<?php
require __DIR__ . '/common.inc';

function connect(string $more = '', array $options = []): Pdo\Pgsql {
    return PDO::connect('pgsql:host=127.0.0.1;dbname=test;sslmode=disable;port=' . getenv('MINPHP_TEST_PGSQL_PORT') . $more, 'root', 'root', $options);
}
