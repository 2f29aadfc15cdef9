--TEST--
What a statement tells of its parameters, columns and rows
--FILE--
<?php
$database = new PDO('sqlite::memory:');
$database->exec('create table t (n integer, s text)');
$insert = $database->prepare('insert into t values (:n, :s)');
$insert->bindParam(':n', $number, PDO::PARAM_INT);
$insert->bindValue(':s', 'same');
foreach ([1, 2] as $number) $insert->execute();
$insert->debugDumpParams();
$select = $database->query('select n from t');
echo json_encode([$insert instanceof PDOStatement, $insert->rowCount(), $select->getColumnMeta(0), $select->fetchAll(PDO::FETCH_COLUMN)]), "\n";
--EXPECT--
SQL: [29] insert into t values (:n, :s)
Params:  2
Key: Name: [2] :n
paramno=0
name=[2] ":n"
is_param=1
param_type=1
Key: Name: [2] :s
paramno=1
name=[2] ":s"
is_param=1
param_type=2
[true,1,{"native_type":"integer","pdo_type":1,"sqlite:decl_type":"INTEGER","table":"t","flags":[],"name":"n","len":-1,"precision":0},[1,2]]
