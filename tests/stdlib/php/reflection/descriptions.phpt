--TEST--
Each reflector describes its declaration as text
--FILE--
<?php
namespace App;
use Other\Limits;
interface Shape { const SIDES = 0; function area(); }
abstract class Base implements Shape { protected static function make() {} function area() {} function name() {} }
/** A square. */
final class Square extends Base implements \Countable {
    final protected const int CORNERS = 4;
    const UNIT = Unit::Metre;
    /** Its side. */
    public readonly int $side;
    protected ?array $tags = [1, 'a' => [2]];
    static $made = Limits::FEW | MANY;
    public int $twice { get => 2; }
    function __construct(public string $label = "two\nlines", &...$rest) {}
    #[\Deprecated] function &name(?Limits $limits = new Limits(1, kind: Unit::Metre), $scale = 1.0): static {}
    function count(): int {}
}
enum Unit: string { case Metre = 'm'; }
echo new \ReflectionClass(Square::class), new \ReflectionEnum(Unit::class);
echo new \ReflectionObject((object) ['a' => 1]);
$captured = 1;
echo new \ReflectionFunction(function ($a) use ($captured): void {}), new \ReflectionFunction('array_keys');
echo (new \ReflectionMethod(Square::class, 'name'))->__toString(), (new \ReflectionParameter('array_keys', 2))->__toString(), "\n";
echo (new \ReflectionProperty(Square::class, 'side'))->__toString(), (new \ReflectionClassConstant(Square::class, 'UNIT'))->__toString();
echo strlen((new \ReflectionClass(Shape::class))->__toString() . (new \ReflectionFunction('strlen'))->__toString()) > 100 ? "long\n" : '';
--EXPECTF--
/** A square. */
Class [ <user> <iterateable> final class App\Square extends App\Base implements App\Shape, Countable ] {
  @@ %s 7-18

  - Constants [3] {
    Constant [ final protected int CORNERS ] { 4 }
    Constant [ public App\Unit UNIT ] { Object }
    Constant [ public int SIDES ] { 0 }
  }

  - Static properties [1] {
    Property [ public static $made = \Other\Limits::FEW | App\MANY ]
  }

  - Static methods [1] {
    Method [ <user, inherits App\Base> static protected method make ] {
      @@ %s 5 - 5
    }
  }

  - Properties [4] {
    /** Its side. */
    Property [ public protected(set) readonly int $side ]
    Property [ protected ?array $tags = [0 => 1, 'a' => [2]] ]
    Property [ public virtual int $twice { get; } ]
    Property [ public string $label ]
  }

  - Methods [4] {
    Method [ <user, ctor> public method __construct ] {
      @@ %s 15 - 15

      - Parameters [2] {
        Parameter #0 [ <optional> string $label = 'two\nlines' ]
        Parameter #1 [ <optional> &...$rest ]
      }
    }

    Method [ <user, deprecated, overwrites App\Base, prototype App\Base> public method &name ] {
      @@ %s 16 - 16

      - Parameters [2] {
        Parameter #0 [ <optional> ?Other\Limits $limits = new \Other\Limits(1, kind: \App\Unit::Metre) ]
        Parameter #1 [ <optional> $scale = 1.0 ]
      }
      - Return [ static ]
    }

    Method [ <user, prototype Countable> public method count ] {
      @@ %s 17 - 17

      - Parameters [0] {
      }
      - Return [ int ]
    }

    Method [ <user, inherits App\Base, prototype App\Shape> public method area ] {
      @@ %s 5 - 5
    }
  }
}
Enum [ <user> enum App\Unit: string implements UnitEnum, BackedEnum ] {
  @@ %s 19-19

  - Enum cases [1] {
    Case Metre = m
  }

  - Constants [0] {
  }

  - Static properties [0] {
  }

  - Static methods [3] {
    Method [ <internal, prototype UnitEnum> static public method cases ] {

      - Parameters [0] {
      }
      - Return [ array ]
    }

    Method [ <internal, prototype BackedEnum> static public method from ] {

      - Parameters [1] {
        Parameter #0 [ <required> string|int $value ]
      }
      - Return [ static ]
    }

    Method [ <internal, prototype BackedEnum> static public method tryFrom ] {

      - Parameters [1] {
        Parameter #0 [ <required> string|int $value ]
      }
      - Return [ ?static ]
    }
  }

  - Properties [2] {
    Property [ public protected(set) readonly string $name ]
    Property [ public protected(set) readonly string $value ]
  }

  - Methods [0] {
  }
}
Object of class [ <internal:Core> class stdClass ] {

  - Constants [0] {
  }

  - Static properties [0] {
  }

  - Static methods [0] {
  }

  - Properties [0] {
  }

  - Dynamic properties [1] {
    Property [ <dynamic> public $a ]
  }

  - Methods [0] {
  }
}
Closure [ <user> function {closure:%s:23} ] {
  @@ %s 23 - 23

  - Bound Variables [1] {
      Variable #0 [ $captured ]
  }

  - Parameters [1] {
    Parameter #0 [ <required> $a ]
  }
  - Return [ void ]
}
Function [ <internal:standard> function array_keys ] {

  - Parameters [3] {
    Parameter #0 [ <required> array $array ]
    Parameter #1 [ <optional> mixed $filter_value = <default> ]
    Parameter #2 [ <optional> bool $strict = false ]
  }
  - Return [ array ]
}
Method [ <user, deprecated, overwrites App\Base, prototype App\Base> public method &name ] {
  @@ %s 16 - 16

  - Parameters [2] {
    Parameter #0 [ <optional> ?Other\Limits $limits = new \Other\Limits(1, kind: \App\Unit::Metre) ]
    Parameter #1 [ <optional> $scale = 1.0 ]
  }
  - Return [ static ]
}
Parameter #2 [ <optional> bool $strict = false ]
/** Its side. */
Property [ public protected(set) readonly int $side ]
Constant [ public App\Unit UNIT ] { Object }
long
