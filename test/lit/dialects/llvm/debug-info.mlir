// RUN: memref-opt %s > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: memref-opt %s --emit-bytecode | memref-opt | diff %t.mlir -

// CHECK: #access_group = #llvm.access_group<id = distinct[0]<>>
// CHECK: dataLocation = <[DW_OP_push_object_address, DW_OP_plus_uconst(4), DW_OP_LLVM_fragment(0, 8)]>
// CHECK: types = #di_null_type, #di_basic_type, #di_derived_type, #di_composite_type1, #di_basic_type1>
// CHECK: parallelAccesses = #access_group, #access_group1>

#f = #llvm.di_file<"a.c" in "src">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C99, file = #f, producer = "p", isOptimized = false, emissionKind = None, nameTableKind = GNU>
#cu2 = #llvm.di_compile_unit<id = distinct[5]<>, sourceLanguage = DW_LANG_Fortran95, file = #f, isOptimized = true, emissionKind = LineTablesOnly>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#v = #llvm.di_basic_type<tag = DW_TAG_unspecified_type, name = "v">
#ptr = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, alignInBits = 8, offsetInBits = 4, dwarfAddressSpace = 0, extraData = #int>
#ptr2 = #llvm.di_derived_type<tag = DW_TAG_const_type, name = "c", baseType = #int>
#self = #llvm.di_composite_type<recId = distinct[3]<>, isRecSelf = true>
#st = #llvm.di_composite_type<recId = distinct[3]<>, tag = DW_TAG_array_type, name = "s", file = #f, line = 2, scope = #f, baseType = #int, flags = "Prototyped|Vector", sizeInBits = 64, dataLocation = <[DW_OP_push_object_address, DW_OP_plus_uconst(4), DW_OP_LLVM_fragment(0, 8)]>, elements = #llvm.di_subrange<count = 4 : i64, lowerBound = 1 : i64>, #ptr2, #self>
#ty = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #int, #ptr, #st, #v>
#ty2 = #llvm.di_subroutine_type<>
#ns = #llvm.di_namespace<name = "n", scope = #f, exportSymbols = false>
#imp = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #ns, entity = #llvm.di_module<name = "m">, line = 3>
#sp = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #cu, scope = #f, name = "f", linkageName = "f", file = #f, line = 1, scopeLine = 2, subprogramFlags = "Definition|Optimized", type = #ty, retainedNodes = #imp, #imp>
#sp2 = #llvm.di_subprogram<compileUnit = #cu2, subprogramFlags = Definition, type = #ty2>
#lb = #llvm.di_lexical_block<scope = #sp, file = #f, line = 3>
#lbf = #llvm.di_lexical_block_file<scope = #lb, discriminator = 0>
#var = #llvm.di_local_variable<scope = #lbf, name = "x", file = #f, line = 1, arg = 1, type = #int, flags = Artificial>
#gv = #llvm.di_global_variable<scope = #cu, name = "g", file = #f, line = 0, type = #int, isDefined = true>
#gve = #llvm.di_global_variable_expression<var = #gv, expr = <>>
#lab = #llvm.di_label<scope = #sp2, name = "l">
#g1 = #llvm.access_group<id = distinct[8]<>>
#g2 = #llvm.access_group<id = distinct[9]<>>
#la = #llvm.loop_annotation<disableNonforced = false, unroll = <count = 4 : i32>, mustProgress = true, startLoc = loc(fused<#sp2>["a":1:1]), parallelAccesses = #g1, #g2>
#la2 = #llvm.loop_annotation<parallelAccesses = #g1>
module attributes {t.a = [#var, #gve, #lab, #la, #la2, #llvm.di_expression<[DW_OP_deref]>]} {}
