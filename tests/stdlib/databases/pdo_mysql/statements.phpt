--TEST--
Statements give typed values, whether they are prepared or emulated
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
foreach ([true, false] as $emulates) {
    $db = connect([PDO::ATTR_EMULATE_PREPARES => $emulates, PDO::ATTR_DEFAULT_FETCH_MODE => PDO::FETCH_NUM]);
    $run = fn (string $sql, array $values = []) => function () use ($db, $sql, $values) {
        $statement = $db->prepare($sql);
        $statement->execute($values);
        return $statement->fetchAll();
    };
    $db->exec('CREATE TEMPORARY TABLE things (id INT AUTO_INCREMENT PRIMARY KEY, big BIGINT UNSIGNED, price DECIMAL(5, 2), ratio FLOAT,
        bits BIT(10), padded INT(4) ZEROFILL, year YEAR, made DATETIME(3), name VARCHAR(9))');
    attempt($run("INSERT INTO things VALUES (NULL, 18446744073709551615, 1.5, 0.1, b'1000000001', 7, 2020, '2020-01-02 03:04:05.6', ?)", ["it's \\"]),
        $db->lastInsertId(...), $run('SELECT * FROM things'), $run("SELECT '\\'?', \"?\", ? /* ? */ -- ?", [1]), $run('SELECT :a, :a', ['a' => 1]),
        $run('SELECT :a', ['b' => 1]), $run('SELECT ?', [1, 2]), $run('SELECT ?, ?', [1]), $run('SELECT 1', [1]), $run('SELECT ?, :b', [1]),
        $run('INSERT INTO things (id) VALUES (1)'), $run('SELECT * FROM missing'), $run('DO 1'));
    $typed = $db->prepare('SELECT ?, ?, ?, ?, ?');
    foreach ([[5, PDO::PARAM_INT], [true, PDO::PARAM_BOOL], [null, PDO::PARAM_STR], [fopen('data:,blob', 'r'), PDO::PARAM_LOB], ['6', PDO::PARAM_INT]] as $index => [$value, $type]) {
        $typed->bindValue($index + 1, $value, $type);
    }
    $rows = $db->query('SELECT id, name FROM things');
    show($typed->execute(), $typed->fetch(), $rows->rowCount(), $rows->getColumnMeta(0), $rows->getColumnMeta(1));
}

$db = connect();
$several = $db->query('SELECT 1; DO 2; SELECT 3 UNION SELECT 4');
attempt(fn () => $db->query('SELECT 5'));
do show($several->columnCount(), $several->fetchAll(PDO::FETCH_COLUMN)); while ($several->nextRowset());
$db->query('SELECT 1; SET @done = 7');
attempt(fn () => $db->query('SELECT @done')->fetchColumn(), fn () => $db->exec('DO 1; nonsense'), $db->errorCode(...), $db->beginTransaction(...),
    $db->inTransaction(...), $db->commit(...), fn () => $db->quote("a'\0"), fn () => $db->quote('a', PDO::PARAM_STR | PDO::PARAM_STR_NATL),
    fn () => $db->setAttribute(PDO::ATTR_AUTOCOMMIT, false), fn () => $db->query('SELECT @@autocommit')->fetchColumn(),
    fn () => str_starts_with($db->getAttribute(PDO::ATTR_SERVER_INFO), 'Uptime'));

[$buffered, $local_infile, $init_command] = [1000, 1001, 1002];
$db = connect([$buffered => false, $init_command => 'SET @first = 1', $local_infile => true]);
$rows = $db->query('SELECT seq + @first FROM seq_1_to_3');
attempt($rows->fetchColumn(...), fn () => $db->exec('DO 1'), $rows->closeCursor(...), fn () => $db->exec('CREATE TEMPORARY TABLE loaded (line TEXT)'),
    fn () => $db->exec("LOAD DATA LOCAL INFILE '" . __DIR__ . "/helpers.inc' INTO TABLE loaded") > 3,
    fn () => $db->exec("LOAD DATA LOCAL INFILE 'missing' INTO TABLE loaded"));
$id = $db->query('SELECT CONNECTION_ID()')->fetchAll()[0][0];
connect()->exec("KILL $id");
attempt(fn () => $db->query('SELECT 1'), fn () => $db->exec('DO 1'),
    fn () => new PDO('mysql:host=127.0.0.1;port=' . getenv('MINPHP_TEST_MYSQL_PORT'), 'root', 'wrong'));
--EXPECTF--
[]
"1"
[[1,"18446744073709551615","1.50",0.1,513,"0007","2020","2020-01-02 03:04:05.600","it's \\"]]
[["'?","?","1"]]
[["1","1"]]
PDOException: SQLSTATE[HY093]: Invalid parameter number: parameter was not defined
PDOException: SQLSTATE[HY093]: Invalid parameter number: number of bound variables does not match number of tokens
PDOException: SQLSTATE[HY093]: Invalid parameter number: number of bound variables does not match number of tokens
PDOException: SQLSTATE[HY093]: Invalid parameter number: number of bound variables does not match number of tokens
PDOException: SQLSTATE[HY093]: Invalid parameter number: mixed named and positional parameters
PDOException: SQLSTATE[23000]: Integrity constraint violation: 1062 Duplicate entry '1' for key 'PRIMARY'
PDOException: SQLSTATE[42S02]: Base table or view not found: 1146 Table 'test.missing' doesn't exist
[]
true [5,1,null,"blob",6] 1 {"native_type":"LONG","pdo_type":1,"flags":["not_null","primary_key"],"table":"things","name":"id","len":11,"precision":0} {"native_type":"VAR_STRING","pdo_type":2,"flags":[],"table":"things","name":"name","len":36,"precision":0}
[]
"1"
[[1,"18446744073709551615","1.50",0.1,513,"0007","2020","2020-01-02 03:04:05.600","it's \\"]]
[["'?","?","1"]]
PDOException: SQLSTATE[HY093]: Invalid parameter number
PDOException: SQLSTATE[HY093]: Invalid parameter number: parameter was not defined
PDOException: SQLSTATE[HY093]: Invalid parameter number
PDOException: SQLSTATE[HY093]: Invalid parameter number
PDOException: SQLSTATE[HY093]: Invalid parameter number
PDOException: SQLSTATE[HY093]: Invalid parameter number: mixed named and positional parameters
PDOException: SQLSTATE[23000]: Integrity constraint violation: 1062 Duplicate entry '1' for key 'PRIMARY'
PDOException: SQLSTATE[42S02]: Base table or view not found: 1146 Table 'test.missing' doesn't exist
[]
true [5,1,null,"blob","6"] 1 {"native_type":"LONG","pdo_type":1,"flags":["not_null","primary_key"],"table":"things","name":"id","len":11,"precision":0} {"native_type":"VAR_STRING","pdo_type":2,"flags":[],"table":"things","name":"name","len":36,"precision":0}
PDOException: SQLSTATE[HY000]: General error: 2014 Cannot execute queries while there are pending result sets. Consider unsetting the previous PDOStatement or calling PDOStatement::closeCursor()%s
1 [1]
0 []
1 [3,4]
7
PDOException: SQLSTATE[42000]: Syntax error or access violation: 1064 You have an error in your SQL syntax; check the manual that corresponds to your MariaDB server version for the right syntax to use near 'nonsense' at line 1
"42000"
true
true
true
"'a\\'\\0'"
"N'a'"
true
0
true
2
PDOException: SQLSTATE[HY000]: General error: 2014 Cannot execute queries while other unbuffered queries are active.  Consider using PDOStatement::fetchAll().  Alternatively, if your code is only ever going to run against mysql, you may enable query buffering by setting the PDO::MYSQL_ATTR_USE_BUFFERED_QUERY attribute.
true
0
true
PDOException: SQLSTATE[HY000]: General error: 7890 Can't find file 'missing'.
PDOException: SQLSTATE[HY000]: General error: 2006 MySQL server has gone away
PDOException: SQLSTATE[HY000]: General error: 2006 MySQL server has gone away
PDOException: SQLSTATE[HY000] [1045] Access denied for user 'root'@'127.0.0.1' (using password: YES)
