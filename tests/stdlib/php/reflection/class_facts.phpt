--TEST--
What ReflectionClass and its kin tell of each kind of class and constant
--FILE--
<?php
namespace Shop;
use ReflectionClass, ReflectionClassConstant, ReflectionEnum, ReflectionEnumBackedCase, ReflectionEnumUnitCase, ReflectionExtension, ReflectionObject;
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function facts(bool ...$facts) { echo implode(' ', array_keys(array_filter($facts))), "\n"; }
interface Priced {}
trait Named {}
abstract class Item implements Priced { use Named; static $made = 3; private function __clone() {} }
#[Mark, Mark(1)]
final class Book extends Item {
    /** In pages. */
    #[\Deprecated] final public const int LONGEST = 900;
    protected const SHELF = 'b';
    private const CODE = 7;
    function __construct(public $title = '', public $pages = 0) {}
}
readonly class Receipt {}
enum Size: string { case Small = 's'; const DEFAULT = self::Small; }
enum Side { case Left; }

foreach ([Priced::class, Named::class, Item::class, Book::class, Receipt::class, Size::class, 'ArrayObject', new class {}] as $subject) {
    $class = new ReflectionClass($subject);
    echo $class->isAnonymous() ? 'anonymous' : $class->getName(), ': ';
    facts(internal: $class->isInternal(), user: $class->isUserDefined(), interface: $class->isInterface(), trait: $class->isTrait(),
          enum: $class->isEnum(), abstract: $class->isAbstract(), final: $class->isFinal(), readonly: $class->isReadOnly(),
          cloneable: $class->isCloneable(), iterable: $class->isIterable(), iterateable: $class->isIterateable(),
          namespaced: $class->inNamespace(), priced: $class->isSubclassOf(Priced::class), of_book: $class->isInstance(new Book));
}
[$book, $item, $builtin] = [new ReflectionClass(Book::class), new ReflectionClass(Item::class), new ReflectionClass('ArrayObject')];
show($book->getNamespaceName(), $book->getShortName(), $book->getFileName() === __FILE__, $book->getEndLine() - $book->getStartLine(), $item->getStartLine());
show($builtin->getFileName(), $builtin->getStartLine(), $builtin->getExtensionName(), $builtin->getExtension()->getName(), $book->getExtension());
show($book->getConstructor(), $item->getConstructor(), $book->hasMethod('__CONSTRUCT'), $book->hasMethod('read'), $item->getMethod('__clone'));
show($book->hasProperty('title'), $book->hasProperty('Title'), $book->getProperty('made'), $book->getStaticPropertyValue('made'), $book->getStaticPropertyValue('none', 4));
show($book->hasConstant('CODE'), $book->hasConstant('code'), $book->getConstant('SHELF'), $book->getReflectionConstants(ReflectionClassConstant::IS_PRIVATE));
show($book->getInterfaces(), $item->getTraits(), $item->getTraitNames(), $book->getTraitNames(), $book->newInstanceArgs(['Emma', 'pages' => 9]));
show(new ReflectionObject((object) ['added' => 1])->getProperties(), new ReflectionExtension('JSON')->getName(), new ReflectionExtension('json')->getVersion() === PHP_VERSION);

foreach ([[Book::class, 'LONGEST'], [Book::class, 'SHELF'], [Book::class, 'CODE'], [Size::class, 'Small'], [Size::class, 'DEFAULT']] as [$owner, $name]) {
    $constant = new ReflectionClassConstant($owner, $name);
    show($constant->getName(), $constant->getValue(), $constant->getModifiers(), $constant->getDeclaringClass()->name,
         $constant->getDocComment(), (string) $constant->getType(), count($constant->getAttributes()));
    facts(public: $constant->isPublic(), protected: $constant->isProtected(), private: $constant->isPrivate(), final: $constant->isFinal(),
          case: $constant->isEnumCase(), deprecated: $constant->isDeprecated(), typed: $constant->hasType());
}
foreach ([...$book->getAttributes(), ...$book->getReflectionConstant('LONGEST')->getAttributes()] as $attribute) {
    show($attribute instanceof \ReflectionAttribute, $attribute->getName(), $attribute->getTarget(), $attribute->isRepeated());
}
$size = new ReflectionEnum(Size::class);
show($size->isBacked(), new ReflectionEnum(Side::class)->isBacked(), $size->hasCase('Small'), $size->hasCase('DEFAULT'));
$left = new ReflectionEnumUnitCase(Side::class, 'Left');
show($left->getEnum(), $left->getValue() === Side::Left, new ReflectionEnumBackedCase(Size::class, 'Small')->getBackingValue());
--EXPECT--
Shop\Priced: user interface namespaced of_book
Shop\Named: user trait namespaced
Shop\Item: user abstract namespaced priced of_book
Shop\Book: user final namespaced priced of_book
Shop\Receipt: user readonly cloneable namespaced
Shop\Size: user enum final namespaced
ArrayObject: internal cloneable iterable iterateable
anonymous: user cloneable
["Shop","Book",true,6,8]
[false,false,"SPL","SPL",null]
[{"name":"__construct","class":"Shop\\Book"},null,true,false,{"name":"__clone","class":"Shop\\Item"}]
[true,false,{"name":"made","class":"Shop\\Item"},3,4]
[true,false,"b",[{"name":"CODE","class":"Shop\\Book"}]]
[{"Shop\\Priced":{"name":"Shop\\Priced"}},{"Shop\\Named":{"name":"Shop\\Named"}},["Shop\\Named"],[],{"title":"Emma","pages":9}]
[[{"name":"added","class":"stdClass"}],"json",true]
["LONGEST",900,33,"Shop\\Book","/** In pages. */","int",1]
public final deprecated typed
["SHELF","b",2,"Shop\\Book",false,"",0]
protected
["CODE",7,4,"Shop\\Book",false,"",0]
private
["Small","s",1,"Shop\\Size",false,"",0]
public case
["DEFAULT","s",1,"Shop\\Size",false,"",0]
public
[true,"Shop\\Mark",1,true]
[true,"Shop\\Mark",1,true]
[true,"Deprecated",16,false]
[true,false,true,false]
[{"name":"Shop\\Side"},true,"s"]
