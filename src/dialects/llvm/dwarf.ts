// The names of DWARF's numbers, and of LLVM's flags for debug information. Text has the names and bytecode the numbers.

/** Names in the order of their numbers. `0x20:name` jumps ahead, and `-` skips one. */
export class NumberNames {
  private table: Map<number, string> | undefined = undefined;

  constructor(
    private readonly prefix: string,
    private readonly list: string,
  ) {}

  get names(): ReadonlyMap<number, string> {
    if (this.table) return this.table;
    const table = new Map<number, string>();
    let next = 0;
    for (const word of this.list.split(/\s+/)) {
      const [name, number = next] = word.split(":").reverse();
      if (name !== "-") table.set(Number(number), this.prefix + name);
      next = Number(number) + 1;
    }
    return (this.table = table);
  }

  numberOf(name: string): number | undefined {
    return [...this.names].find((entry) => entry[1] === name)?.[0];
  }
}

/** What an entry describes. */
export const TAGS = new NumberNames(
  "DW_TAG_",
  `- array_type class_type entry_point enumeration_type formal_parameter 8:imported_declaration - label lexical_block -
  member - pointer_type reference_type compile_unit string_type structure_type - subroutine_type typedef union_type
  unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine module ptr_to_member_type
  set_type subrange_type with_stmt access_declaration base_type catch_block const_type constant enumerator file_type
  friend namelist namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type
  try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type namespace imported_module
  unspecified_type partial_unit imported_unit - condition shared_type type_unit rvalue_reference_type template_alias
  coarray_type generic_subrange dynamic_type atomic_type call_site call_site_parameter skeleton_unit immutable_type`,
);

/** How a basic type's bits are read. */
export const ENCODINGS = new NumberNames(
  "DW_ATE_",
  `- address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float packed_decimal
  numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII`,
);

/** The language of a compile unit. */
export const LANGUAGES = new NumberNames(
  "DW_LANG_",
  `- C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 Fortran95 PLI ObjC
  ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan
  C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig Crystal - C_plus_plus_17 C_plus_plus_20 C17 Fortran18
  Ada2005 Ada2012 HIP Assembly C_sharp Mojo`,
);

/** How a subroutine is called. */
export const CONVENTIONS = new NumberNames("DW_CC_", "- normal program nocall pass_by_reference pass_by_value");

/** The steps of an expression. */
export const OPERATIONS = new NumberNames(
  "DW_OP_",
  `3:addr 6:deref 0x10:constu consts dup drop over pick swap rot xderef abs and div minus mod mul neg not or plus
  plus_uconst shl shr shra xor bra eq ge gt le lt ne skip lit0 lit1 0x90:regx fbreg bregx piece deref_size xderef_size nop
  push_object_address 0x9f:stack_value 0x1000:LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value
  LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext`,
);

/** How much debug information a compile unit asks for. */
export const EMISSION_KINDS = new NumberNames("", "None Full LineTablesOnly DebugDirectivesOnly");

/** Which index of names a compile unit asks for. */
export const NAME_TABLES = new NumberNames("", "Default GNU None Apple");

/** The flags of types and variables, by their bits. */
export const FLAGS = new NumberNames(
  "",
  `Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete ObjectPointer Vector
  StaticMember LValueReference RValueReference ExportSymbols SingleInheritance - IntroducedVirtual BitField NoReturn -
  TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed`,
);

/** The flags of subprograms, by their bits. */
export const SUBPROGRAM_FLAGS = new NumberNames(
  "",
  "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted - ObjCDirect",
);
