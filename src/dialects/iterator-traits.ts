// What `linalg.generic` and `vector.contract` write before their operands: `{indexing_maps = ..., iterator_types = ["parallel"]}`.
import { ArrayAttr, type Attribute, type Context, DictionaryAttr, type OpParser, StringAttr } from "../ir/index.ts";

/** A dialect's own attribute for an iterator type. */
interface IteratorTypeAttr {
  encode(name: "parallel" | "reduction", context: Context): Attribute;
}

/** Reads the dictionary, and turns each iterator type that is written as a string into an attribute of `kind`. */
export function parseIteratorTraits(parser: OpParser, kind: IteratorTypeAttr): DictionaryAttr {
  const { context, offset } = parser;
  const traits = parser.attribute();
  if (!(traits instanceof DictionaryAttr)) return parser.fail("expected a dictionary of attributes", offset);
  const written = traits.get("iterator_types");
  if (!(written instanceof ArrayAttr)) return parser.fail("expected a list of 'iterator_types' here", offset);
  const iterators = written.elements.map((element) => {
    if (!(element instanceof StringAttr)) return element;
    if (element.value === "parallel" || element.value === "reduction") return kind.encode(element.value, context);
    return parser.fail(`an iterator type is "parallel" or "reduction", not ${element}`);
  });
  return traits.with("iterator_types", ArrayAttr.get(context, iterators));
}
