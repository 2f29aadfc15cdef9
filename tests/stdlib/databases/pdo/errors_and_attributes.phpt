--TEST--
Error modes, attributes, transactions and statement classes
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = planets();
show((new PDO('sqlite::memory:'))->errorInfo(), in_array('sqlite', PDO::getAvailableDrivers()), pdo_drivers() === PDO::getAvailableDrivers());
foreach ([PDO::ERRMODE_SILENT, PDO::ERRMODE_WARNING, PDO::ERRMODE_EXCEPTION] as $mode) {
    $db->setAttribute(PDO::ATTR_ERRMODE, $mode);
    $overflow = $db->prepare('SELECT abs(-9223372036854775807 - 1)');
    attempt(fn () => $db->exec('nonsense'), $db->errorInfo(...), $overflow->errorCode(...), $overflow->execute(...),
        $overflow->errorInfo(...), $db->errorCode(...), fn () => $db->query($overflow->queryString), $db->errorInfo(...),
        fn () => $db->getAttribute(PDO::ATTR_SERVER_INFO), $overflow->nextRowset(...), fn () => $overflow->getAttribute(99),
        fn () => $overflow->setAttribute(99, 1), fn () => $db->setAttribute(99, 1), fn () => $db->query('-- nothing'));
}
try {
    $db->exec('CREATE TABLE once (id INT UNIQUE); INSERT INTO once VALUES (1), (1)');
} catch (PDOException $error) {
    show($error->getCode(), $error->errorInfo);
}
attempt(fn () => $db->setAttribute(PDO::ATTR_ERRMODE, 7), fn () => $db->setAttribute(PDO::ATTR_CASE, 'upper'), fn () => $db->exec(''),
    $db->commit(...), $db->beginTransaction(...), $db->inTransaction(...), $db->beginTransaction(...),
    fn () => $db->exec('DELETE FROM planets'), $db->rollBack(...), fn () => new PDO('none:'), fn () => new PDO('none'),
    fn () => PDO::connect('sqlite::memory:')::class);

$venus = fn () => $db->query("SELECT moons Moons, mass, '' empty FROM planets WHERE moons = 0")->fetch();
foreach ([[PDO::ATTR_DEFAULT_FETCH_MODE, PDO::FETCH_ASSOC], [PDO::ATTR_CASE, PDO::CASE_UPPER], [PDO::ATTR_STRINGIFY_FETCHES, true],
          [PDO::ATTR_ORACLE_NULLS, PDO::NULL_EMPTY_STRING], [PDO::ATTR_ORACLE_NULLS, PDO::NULL_TO_STRING]] as [$attribute, $value]) {
    show($db->setAttribute($attribute, $value), $db->getAttribute($attribute), $venus());
}

class Labelled extends PDOStatement {
    protected function __construct(public $label) {}
}
attempt(fn () => $db->setAttribute(PDO::ATTR_STATEMENT_CLASS, ['Labelled', [$db]]), fn () => $db->query('SELECT 1')->label === $db,
    fn () => $db->prepare('SELECT 1', [PDO::ATTR_STATEMENT_CLASS => ['Labelled', ['own']]]),
    fn () => $db->setAttribute(PDO::ATTR_STATEMENT_CLASS, ['stdClass']), fn () => (new PDOStatement())->fetch());

$open = fn ($label) => new PDO('sqlite::memory:', options: [PDO::ATTR_PERSISTENT => $label]);
$first = $open(true);
$first->exec('CREATE TABLE kept (id INT); INSERT INTO kept VALUES (1)');
$first->beginTransaction();
$first->exec('INSERT INTO kept VALUES (2)');
$first = null;
attempt(fn () => $open(true)->query('SELECT count(*) FROM kept')->fetchColumn(), fn () => $open('other')->exec('DELETE FROM kept'));
--EXPECT--
["",null,null] true true
false
["HY000",1,"near \"nonsense\": syntax error"]
null
false
["HY000",1,"integer overflow"]
"HY000"
false
["HY000",1,"integer overflow"]
[2] PDO::getAttribute(): SQLSTATE[IM001]: Driver does not support this function: driver does not support that attribute
false
[2] PDOStatement::nextRowset(): SQLSTATE[IM001]: Driver does not support this function: driver does not support multiple rowsets
false
[2] PDOStatement::getAttribute(): SQLSTATE[IM001]: Driver does not support this function: driver doesn't support getting that attribute
false
false
false
false
[2] PDO::exec(): SQLSTATE[HY000]: General error: 1 near "nonsense": syntax error
false
["HY000",1,"near \"nonsense\": syntax error"]
null
[2] PDOStatement::execute(): SQLSTATE[HY000]: General error: 1 integer overflow
false
["HY000",1,"integer overflow"]
"HY000"
[2] PDO::query(): SQLSTATE[HY000]: General error: 1 integer overflow
false
["HY000",1,"integer overflow"]
[2] PDO::getAttribute(): SQLSTATE[IM001]: Driver does not support this function: driver does not support that attribute
false
[2] PDOStatement::nextRowset(): SQLSTATE[IM001]: Driver does not support this function: driver does not support multiple rowsets
false
[2] PDOStatement::getAttribute(): SQLSTATE[IM001]: Driver does not support this function: driver doesn't support getting that attribute
false
false
false
false
PDOException: SQLSTATE[HY000]: General error: 1 near "nonsense": syntax error
["HY000",1,"near \"nonsense\": syntax error"]
null
PDOException: SQLSTATE[HY000]: General error: 1 integer overflow
["HY000",1,"integer overflow"]
"HY000"
PDOException: SQLSTATE[HY000]: General error: 1 integer overflow
["HY000",1,"integer overflow"]
PDOException: SQLSTATE[IM001]: Driver does not support this function: driver does not support that attribute
PDOException: SQLSTATE[IM001]: Driver does not support this function: driver does not support multiple rowsets
PDOException: SQLSTATE[IM001]: Driver does not support this function: driver doesn't support getting that attribute
false
false
false
"23000" ["23000",19,"UNIQUE constraint failed: once.id"]
ValueError: PDO::setAttribute(): Argument #2 ($value) Error mode must be one of the PDO::ERRMODE_* constants
TypeError: Attribute value must be of type int for selected attribute, string given
ValueError: PDO::exec(): Argument #1 ($statement) must not be empty
PDOException: There is no active transaction
true
true
PDOException: There is already an active transaction
3
true
PDOException: could not find driver
PDOException: PDO::__construct(): Argument #1 ($dsn) must be a valid data source name
"Pdo\\Sqlite"
true 2 {"Moons":0,"mass":null,"empty":""}
true 1 {"MOONS":0,"MASS":null,"EMPTY":""}
true true {"MOONS":"0","MASS":null,"EMPTY":""}
true 1 {"MOONS":"0","MASS":null,"EMPTY":null}
true 2 {"MOONS":"0","MASS":"","EMPTY":""}
true
true
{"queryString":"SELECT 1","label":"own"}
TypeError: PDO::setAttribute(): Argument #2 ($value) PDO::ATTR_STATEMENT_CLASS class must be derived from PDOStatement
Error: PDOStatement object is uninitialized
1
PDOException: SQLSTATE[HY000]: General error: 1 no such table: kept
