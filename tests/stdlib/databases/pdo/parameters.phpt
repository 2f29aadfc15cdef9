--TEST--
Values and variables are bound by name or by position
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = planets();
$types = $db->prepare('SELECT typeof(:a), :a, typeof(:b), :b');
foreach ([[1, PDO::PARAM_STR], ['7x', PDO::PARAM_INT], [true, PDO::PARAM_BOOL], [1.5, PDO::PARAM_NULL], [fopen('data:,blob', 'r'), PDO::PARAM_LOB]] as [$value, $type]) {
    $types->bindValue('a', $value, $type);
    $types->bindValue(':b', null, $type);
    show($types->execute(), $types->fetch(PDO::FETCH_NUM));
}
$types->debugDumpParams();

$moons = $db->prepare('SELECT name FROM planets WHERE moons >= ? AND kind = ?');
$moons->bindParam(1, $least, PDO::PARAM_INT);
$moons->bindValue(2, 'rock');
foreach (['1', 0] as $least) show($moons->execute(), $moons->fetchAll(PDO::FETCH_COLUMN), $least);
$moons->debugDumpParams();
attempt(
    fn () => [$moons->execute([1 => 'gas', 0 => 1]), $moons->fetchColumn()],
    fn () => $moons->execute([1, 2, 3]),
    fn () => $moons->execute(['missing' => 1]),
    fn () => $moons->execute([[], new stdClass()]),
    fn () => $moons->bindValue(0, 1),
    fn () => $moons->bindValue('', 1),
    fn () => $db->quote("it's"),
    fn () => $db->quote("a\0b"),
);
$insert = $db->prepare('INSERT INTO planets (name) VALUES (?), (?)');
show($insert->execute(['Mars', 'Ceres']), $insert->rowCount(), $db->lastInsertId(), $db->exec('DELETE FROM planets'));
--EXPECT--
true ["text","1","null",null]
true ["integer",7,"null",null]
true ["integer",1,"null",null]
true ["null",null,"null",null]
true ["blob","blob","null",null]
SQL: [37] SELECT typeof(:a), :a, typeof(:b), :b
Params:  2
Key: Name: [2] :a
paramno=0
name=[2] ":a"
is_param=1
param_type=3
Key: Name: [2] :b
paramno=1
name=[2] ":b"
is_param=1
param_type=3
true ["Earth"] 1
true ["Earth","Venus"] 0
SQL: [54] SELECT name FROM planets WHERE moons >= ? AND kind = ?
Params:  2
Key: Position #0:
paramno=0
name=[0] ""
is_param=1
param_type=1
Key: Position #1:
paramno=1
name=[0] ""
is_param=1
param_type=2
[true,"Saturn"]
PDOException: SQLSTATE[HY000]: General error: 25 column index out of range
PDOException: SQLSTATE[HY000]: General error: 25 column index out of range
[2] Array to string conversion
Error: Object of class stdClass could not be converted to string
ValueError: PDOStatement::bindValue(): Argument #1 ($param) must be greater than or equal to 1
ValueError: PDOStatement::bindValue(): Argument #1 ($param) must not be empty
"'it''s'"
PDOException: SQLite PDO::quote does not support null bytes
true 2 "5" 5
