--TEST--
What Reflection tells of each kind of function, method, parameter and property
--FILE--
<?php
namespace Shop;
use ReflectionFunction, ReflectionGenerator, ReflectionIntersectionType, ReflectionMethod, ReflectionParameter, ReflectionProperty, ReflectionUnionType;
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function facts(bool ...$facts) { echo implode(' ', array_keys(array_filter($facts))), "\n"; }
#[\Deprecated] function &old(...$all) {}
function counting(int $from, $to = 9): \Generator {
    yield $from;
}
abstract class Base {
    abstract protected function price();
    abstract public int $stock { get; }
    function closure() { return fn() => 1; }
}
class Item extends Base {
    /** How many. */
    #[Mark] public int $stock = 5;
    protected static $made;
    private readonly int $id;
    public protected(set) int $sold;
    public private(set) int $lost;
    public $label { get => 'item'; }
    function __construct(public string $name = '') {}
    function __destruct() {}
    final protected function price() {}
    private static function join($left, $right) { return "$left-$right"; }
    function take(#[Mark] array $list, ?Base &$base, callable $call, int|string $key = PHP_INT_SIZE, (\Countable&\Traversable)|null $set = null, ...$more) {}
}

$closure = new ReflectionFunction(($item = new Item)->closure());
foreach ([new ReflectionFunction('Shop\old'), new ReflectionFunction('Shop\counting'), new ReflectionFunction('strrev'),
          new ReflectionMethod('ArrayObject', 'count'), new ReflectionMethod(Item::class, 'join')] as $function) {
    show($function->getShortName(), $function->getNamespaceName(), $function->getNumberOfParameters(), $function->getFileName() === __FILE__,
         $function->getStartLine(), $function->getEndLine(), $function->getExtensionName(), $function->getExtension()?->name,
         $function->getReturnType()?->__toString(), $function->getTentativeReturnType()?->__toString());
    facts(namespaced: $function->inNamespace(), closure: $function->isClosure(), deprecated: $function->isDeprecated(),
          user: $function->isUserDefined(), generator: $function->isGenerator(), variadic: $function->isVariadic(), static: $function->isStatic(),
          reference: $function->returnsReference(), typed: $function->hasReturnType(), tentative: $function->hasTentativeReturnType());
}
show($closure->isClosure(), $closure->getClosureThis() === $item, $closure->getClosureScopeClass(), $closure->getClosureCalledClass());
$repeat = new ReflectionFunction('str_repeat');
show($repeat->invoke('ab', times: 2), $repeat->getClosure()('c', 3), @$repeat->isDisabled());
show(new ReflectionGenerator(counting(1))->getExecutingFile() === __FILE__);

foreach (['Base::price', 'Item::price', 'Item::join', 'Item::closure', 'Item::__construct', 'Item::__destruct'] as $name) {
    $method = ReflectionMethod::createFromMethodName("Shop\\$name");
    echo $name, ' of ', $method->getDeclaringClass()->name, ': ';
    facts(public: $method->isPublic(), protected: $method->isProtected(), private: $method->isPrivate(), abstract: $method->isAbstract(),
          final: $method->isFinal(), constructor: $method->isConstructor(), destructor: $method->isDestructor(), overrides: $method->hasPrototype());
}
$join = new ReflectionMethod(Item::class, 'join');
show(@$join->setAccessible(false), $join->invokeArgs(null, ['right' => 'b', 'left' => 'a']));

$parameters = [...new ReflectionMethod(Item::class, 'take')->getParameters(), new ReflectionParameter([Item::class, '__construct'], 'name')];
foreach ($parameters as $parameter) {
    echo $parameter->getPosition(), ' ', $parameter->getType(), ' $', $parameter->getName(), ' of ', $parameter->getDeclaringClass()->name, ': ';
    facts(by_value: $parameter->canBePassedByValue(), typed: $parameter->hasType(), array: @$parameter->isArray(), callable: @$parameter->isCallable(),
          nullable: $parameter->allowsNull(), variadic: $parameter->isVariadic(), promoted: $parameter->isPromoted(), marked: $parameter->getAttributes() != [],
          constant: $parameter->isDefaultValueAvailable() && $parameter->isDefaultValueConstant());
}
show(@$parameters[1]->getClass(), @$parameters[0]->getClass());
[$union, $intersection] = [$parameters[3]->getType(), $parameters[4]->getType()->getTypes()[0]];
show($union instanceof ReflectionUnionType, implode(' ', $union->getTypes()), $intersection instanceof ReflectionIntersectionType, implode(' ', $intersection->getTypes()));

foreach ([[Base::class, 'stock'], ...array_map(fn($name) => [Item::class, $name], ['stock', 'made', 'id', 'sold', 'lost', 'label', 'name']), [(object) ['added' => 1], 'added']] as [$owner, $name]) {
    $property = new ReflectionProperty($owner, $name);
    show($property->getName(), $property->getMangledName(), $property->getDeclaringClass()->name, (string) $property->getType(),
         $property->getDocComment(), count($property->getAttributes()), @$property->setAccessible(true));
    facts(public: $property->isPublic(), protected: $property->isProtected(), private: $property->isPrivate(), protected_set: $property->isProtectedSet(),
          private_set: $property->isPrivateSet(), static: $property->isStatic(), readonly: $property->isReadOnly(), declared: $property->isDefault(),
          dynamic: $property->isDynamic(), abstract: $property->isAbstract(), virtual: $property->isVirtual(), promoted: $property->isPromoted(),
          final: $property->isFinal(), typed: $property->hasType(), default: $property->hasDefaultValue(), hooked: $property->hasHooks(),
          get: $property->hasHook(\PropertyHookType::Get), set: $property->hasHook(\PropertyHookType::Set));
}
--EXPECT--
["old","Shop",1,true,6,6,false,null,null,null]
namespaced deprecated user variadic reference
["counting","Shop",2,true,7,9,false,null,"Generator",null]
namespaced user generator typed
["strrev","",1,false,false,false,"standard","standard","string",null]
typed
["count","",0,false,false,false,"SPL","SPL",null,"int"]
tentative
["join","",2,true,26,26,false,null,null,null]
user static
[true,true,{"name":"Shop\\Base"},{"name":"Shop\\Item"}]
["abab","ccc",false]
[true]
Base::price of Shop\Base: protected abstract
Item::price of Shop\Item: protected final overrides
Item::join of Shop\Item: private
Item::closure of Shop\Base: public
Item::__construct of Shop\Item: public constructor
Item::__destruct of Shop\Item: public destructor
[null,"a-b"]
0 array $list of Shop\Item: by_value typed array marked
1 ?Shop\Base $base of Shop\Item: typed nullable
2 callable $call of Shop\Item: by_value typed callable
3 string|int $key of Shop\Item: by_value typed constant
4 (Countable&Traversable)|null $set of Shop\Item: by_value typed nullable
5  $more of Shop\Item: by_value nullable variadic
0 string $name of Shop\Item: by_value typed promoted
[{"name":"Shop\\Base"},null]
[true,"string int",true,"Countable Traversable"]
["stock","stock","Shop\\Base","int",false,0,null]
public declared abstract virtual typed hooked get
["stock","stock","Shop\\Item","int","/** How many. */",1,null]
public declared typed default
["made","\u0000*\u0000made","Shop\\Item","",false,0,null]
protected static declared default
["id","\u0000Shop\\Item\u0000id","Shop\\Item","int",false,0,null]
private readonly declared typed
["sold","sold","Shop\\Item","int",false,0,null]
public protected_set declared typed
["lost","lost","Shop\\Item","int",false,0,null]
public private_set declared final typed
["label","label","Shop\\Item","",false,0,null]
public declared virtual hooked get
["name","name","Shop\\Item","string",false,0,null]
public declared promoted typed
["added","added","stdClass","",false,0,null]
public dynamic
