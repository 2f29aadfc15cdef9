--TEST--
Each fetch mode shapes the rows in its own way
--FILE--
<?php
require __DIR__ . '/helpers.inc';
class Planet {
    public $kind = 'none';
    protected $name;
    public function __construct(public string $note = '') { $this->note .= $this->kind; }
    public function __set($name, $value) { $this->note .= "$name=$value "; }
}
class rock extends stdClass {}
$db = planets();
$all = fn (string $columns = 'kind, name, moons') => $db->query("SELECT $columns FROM planets");
foreach ([PDO::FETCH_ASSOC, PDO::FETCH_NUM, PDO::FETCH_BOTH, PDO::FETCH_OBJ, PDO::FETCH_COLUMN] as $mode) {
    show($all()->fetch($mode), $all()->fetchAll($mode | PDO::FETCH_GROUP), $all()->fetchAll($mode | PDO::FETCH_UNIQUE));
}
attempt(
    fn () => $all()->fetchAll(PDO::FETCH_COLUMN | PDO::FETCH_GROUP, 2),
    fn () => $all()->fetchAll(PDO::FETCH_COLUMN | PDO::FETCH_GROUP, 0),
    fn () => $all()->fetchAll(PDO::FETCH_COLUMN | PDO::FETCH_UNIQUE, 2),
    fn () => $all()->fetchAll(PDO::FETCH_COLUMN, 3),
    fn () => $all('mass, name')->fetchAll(PDO::FETCH_KEY_PAIR),
    fn () => $all()->fetchAll(PDO::FETCH_KEY_PAIR),
    fn () => $all('name a, moons a, kind a, 7')->fetch(PDO::FETCH_NAMED),
    fn () => $all('name AS "1", moons')->fetch(),
    fn () => $all()->fetchAll(PDO::FETCH_FUNC, fn ($kind, $name) => "$name is $kind"),
    fn () => $all('kind, name')->fetchAll(PDO::FETCH_CLASS, 'Planet', ['early '])[0],
    fn () => $all()->fetchAll(PDO::FETCH_CLASS | PDO::FETCH_PROPS_LATE, 'Planet', ['late '])[0],
    fn () => array_map(get_class(...), $all()->fetchAll(PDO::FETCH_CLASS | PDO::FETCH_CLASSTYPE)),
    fn () => $all('kind')->fetchObject('Planet', ['note' => 'named ']),
    fn () => $all()->fetchObject('Nowhere'),
    fn () => iterator_to_array($db->query('SELECT name FROM planets', PDO::FETCH_COLUMN, 0)),
    fn () => $db->query('SELECT kind, name FROM planets', PDO::FETCH_INTO, new Planet())->fetch(),
    fn () => $all()->fetchColumn(2),
    fn () => $all()->fetchColumn(-1),
    fn () => $all()->setFetchMode(PDO::FETCH_CLASS),
    fn () => $all()->fetch(PDO::FETCH_FUNC),
);

$rows = $all();
$rows->bindColumn('name', $name);
$rows->bindColumn(3, $moons, PDO::PARAM_INT);
$rows->bindColumn(1, $kind, PDO::PARAM_LOB);
while ($rows->fetch(PDO::FETCH_BOUND)) show($name, $moons, stream_get_contents($kind));
attempt(fn () => $rows->bindColumn('rings', $name));

$rows = $all();
$row = $rows->fetch(PDO::FETCH_LAZY);
var_dump($row, $rows);
show($row === $rows->fetch(PDO::FETCH_LAZY), $row instanceof PDORow, $rows instanceof PDOStatement, $row->name, $row[2], $row['kind'], isset($row->rings), empty($row[0]));
attempt(fn () => $row->name = 1, fn () => $row[] = 1, fn () => new PDORow(), fn () => $rows->queryString = '', fn () => serialize($rows));
$iterator = $rows->getIterator();
show($iterator->key(), $iterator->current()['name'], $rows->columnCount(), $rows->closeCursor(), $rows->fetch());
--EXPECTF--
{"kind":"rock","name":"Earth","moons":1} {"rock":[{"name":"Earth","moons":1},{"name":"Venus","moons":0}],"gas":[{"name":"Saturn","moons":274}]} {"rock":{"name":"Venus","moons":0},"gas":{"name":"Saturn","moons":274}}
["rock","Earth",1] {"rock":[["Earth",1],["Venus",0]],"gas":[["Saturn",274]]} {"rock":["Venus",0],"gas":["Saturn",274]}
{"kind":"rock","0":"rock","name":"Earth","1":"Earth","moons":1,"2":1} {"rock":[{"name":"Earth","1":"Earth","moons":1,"2":1},{"name":"Venus","1":"Venus","moons":0,"2":0}],"gas":[{"name":"Saturn","1":"Saturn","moons":274,"2":274}]} {"rock":{"name":"Venus","1":"Venus","moons":0,"2":0},"gas":{"name":"Saturn","1":"Saturn","moons":274,"2":274}}
{"kind":"rock","name":"Earth","moons":1} {"rock":[{"name":"Earth","moons":1},{"name":"Venus","moons":0}],"gas":[{"name":"Saturn","moons":274}]} {"rock":{"name":"Venus","moons":0},"gas":{"name":"Saturn","moons":274}}
"rock" {"rock":["Earth","Venus"],"gas":["Saturn"]} {"rock":"Venus","gas":"Saturn"}
{"1":["rock"],"274":["gas"],"0":["rock"]}
{"rock":["rock","rock"],"gas":["gas"]}
{"rock":0,"gas":274}
ValueError: Invalid column index
{"1":"Earth","95.2":"Saturn","":"Venus"}
PDOException: SQLSTATE[HY000]: General error: PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.
{"a":["Earth",1,"rock"],"7":7}
{"1":"Earth","0":"Earth","moons":1}
["Earth is rock","Saturn is gas","Venus is rock"]
{"kind":"rock","note":"early rock"}
{"kind":"rock","note":"late nonemoons=1 "}
["rock","stdClass","rock"]
{"kind":"rock","note":"named rock"}
TypeError: PDOStatement::fetchObject(): Argument #1 ($class) must be a valid class name, Nowhere given
["Earth","Saturn","Venus"]
{"kind":"rock","note":"nonename=Earth "}
1
ValueError: Column index must be greater than or equal to 0
ArgumentCountError: PDOStatement::setFetchMode() expects at least 2 arguments for the fetch mode provided, 1 given
ValueError: PDOStatement::fetch(): Argument #1 ($mode) PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()
"Earth" 1 "rock"
"Saturn" 274 "gas"
"Venus" 0 "rock"
PDOException: SQLSTATE[HY000]: General error: Did not find column name 'rings' in the defined columns; it will not be bound
object(PDORow)#%d (4) {
  ["queryString"]=>
  string(37) "SELECT kind, name, moons FROM planets"
  ["kind"]=>
  string(4) "rock"
  ["name"]=>
  string(5) "Earth"
  ["moons"]=>
  int(1)
}
object(PDOStatement)#%d (1) {
  ["queryString"]=>
  string(37) "SELECT kind, name, moons FROM planets"
}
true true true "Saturn" 274 "gas" false false
Error: Cannot write to PDORow property
Error: Cannot append to PDORow offset
PDOException: You may not create a PDORow manually
Error: Property queryString is read only
Exception: Serialization of 'PDOStatement' is not allowed
0 "Venus" 3 true false
