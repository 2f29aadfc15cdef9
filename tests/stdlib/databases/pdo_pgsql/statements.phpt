--TEST--
Statements give typed values, whether they are prepared or emulated
--NEEDS--
MINPHP_TEST_PGSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
foreach ([false, true] as $emulates) {
    $db = connect(options: [PDO::ATTR_EMULATE_PREPARES => $emulates, PDO::ATTR_DEFAULT_FETCH_MODE => PDO::FETCH_NUM]);
    $run = fn (string $sql, array $values = []) => function () use ($db, $sql, $values) {
        $statement = $db->prepare($sql);
        $statement->execute($values);
        return $statement->fetchAll();
    };
    attempt($run("SELECT 1, 2::int8, 1.5::float8, 1.50, true, NULL, 'a'::text, '-Infinity'::float4 < 0"),
        $run('SELECT :a::int + :a::int, :b::text', ['a' => 2, 'b' => "it's \\"]),
        $run("SELECT '?', E'\\'?', \$x\$ ? :no \$x\$, '{\"k\":1}'::jsonb ?? 'k', ?::text, '\\' /* ? */ -- ?", ['v']),
        $run('SELECT ?, :b', [1]), $run('SELECT :a::text', ['b' => 1]), $run('SELECT ?::text', [1, 2]), $run('SELECT 1 / 0'));
    $db->exec('CREATE TEMP TABLE things (id serial PRIMARY KEY, sold bool, data bytea, count int)');
    $insert = $db->prepare('INSERT INTO things (sold, data, count) VALUES (?, ?, ?)');
    $insert->bindValue(2, "\0\xff'", PDO::PARAM_LOB);
    $insert->bindValue(3, 7, PDO::PARAM_INT);
    foreach ([true, false] as $sold) show($insert->bindValue(1, $sold, PDO::PARAM_BOOL), $insert->execute(), $insert->rowCount(), $db->lastInsertId());
    $rows = $db->query('SELECT sold, data, count FROM things ORDER BY id');
    foreach ($rows as [$sold, $data, $count]) show($sold, bin2hex(stream_get_contents($data)), $count);
    show($rows->rowCount(), array_diff_key($rows->getColumnMeta(1), ['pgsql:table_oid' => 0]), $db->lastInsertId('things_id_seq'));
}
attempt(fn () => $db->exec('INSERT INTO things (id) VALUES (1)'), $db->errorInfo(...), $db->beginTransaction(...), fn () => $db->exec('DELETE FROM things'),
    $db->inTransaction(...), $db->rollBack(...), fn () => $db->quote("a'b"), fn () => $db->quote("\0a", PDO::PARAM_LOB), fn () => $db->quote("\xff"),
    fn () => $db->escapeIdentifier('a"b'), fn () => $db->getAttribute(PDO::ATTR_CONNECTION_STATUS), fn () => $db->getPid() === $db->query('SELECT pg_backend_pid()')->fetchColumn());

$scrolling = $db->prepare('SELECT generate_series(1, 5)', [PDO::ATTR_CURSOR => PDO::CURSOR_SCROLL]);
$scrolling->execute();
show($scrolling->fetch(cursorOrientation: PDO::FETCH_ORI_LAST), $scrolling->fetch(PDO::FETCH_NUM, PDO::FETCH_ORI_PRIOR), $scrolling->fetch(PDO::FETCH_NUM, PDO::FETCH_ORI_ABS, 2));
$lazy = $db->prepare('SELECT generate_series(1, 3)', [PDO::ATTR_PREFETCH => 0]);
show($lazy->execute(), $lazy->fetchAll(), $db->query('SELECT 9')->fetch());
--EXPECT--
[[1,2,1.5,"1.50",true,null,"a",true]]
[[4,"it's \\"]]
[["?","'?"," ? :no ",true,"v","\\"]]
PDOException: SQLSTATE[HY093]: Invalid parameter number: mixed named and positional parameters
PDOException: SQLSTATE[HY093]: Invalid parameter number: :b
PDOException: SQLSTATE[HY093]: Invalid parameter number: parameter was not defined
PDOException: SQLSTATE[22012]: Division by zero: 7 ERROR:  division by zero
true true 1 "1"
true true 1 "2"
true "00ff27" 7
false "00ff27" 7
2 {"pgsql:oid":17,"table":"things","native_type":"bytea","pdo_type":3,"name":"data","len":-1,"precision":-1} "2"
[[1,2,1.5,"1.50",true,null,"a",true]]
[[4,"it's \\"]]
[["?","'?"," ? :no ",true,"v","\\"]]
PDOException: SQLSTATE[HY093]: Invalid parameter number: mixed named and positional parameters
PDOException: SQLSTATE[HY093]: Invalid parameter number: parameter was not defined
PDOException: SQLSTATE[HY093]: Invalid parameter number: number of bound variables does not match number of tokens
PDOException: SQLSTATE[22012]: Division by zero: 7 ERROR:  division by zero
true true 1 "1"
true true 1 "2"
true "00ff27" 7
false "00ff27" 7
2 {"pgsql:oid":17,"table":"things","native_type":"bytea","pdo_type":3,"name":"data","len":-1,"precision":-1} "2"
PDOException: SQLSTATE[23505]: Unique violation: 7 ERROR:  duplicate key value violates unique constraint "things_pkey"
DETAIL:  Key (id)=(1) already exists.
["23505",7,"ERROR:  duplicate key value violates unique constraint \"things_pkey\"\nDETAIL:  Key (id)=(1) already exists."]
true
2
true
true
"'a''b'"
"'\\x0061'"
false
"\"a\"\"b\""
"Connection OK; waiting to send."
true
[5] [4] [2]
true [[1],[2],[3]] [9]
