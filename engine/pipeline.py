"""numba's compiler, arranged for kernels that are made of many small functions with large tuples as arguments.

Left alone, numba optimises each function and makes machine code of it, and does both again in each of its callers.
Here that happens once, for the whole kernel.
"""

from collections import Counter
from graphlib import TopologicalSorter
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.datamodel import models, register_default
from numba.core.targetconfig import ConfigStack

from engine.compiling import announced


@register_default(types.NamedTuple)
class _TupleModel(models.TupleModel):  # type: ignore[misc]
    """Our tuples are passed as one value. numba would take each apart into hundreds of arguments at every call."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind)
        if kind.instance_class.__module__.startswith("engine."):
            self.get_argument_type = self.get_return_type = self.get_value_type
            self.as_argument = self.from_argument = self.as_return = self.from_return = lambda builder, value: value


class _Lower(lowering.Lower):  # type: ignore[misc]
    def _find_singly_assigned_variable(self) -> None:
        """What only the first block assigns needs no place on the stack, unless its references are counted."""
        super()._find_singly_assigned_variable()
        if not self.context.enable_nrt:
            names = {at: [each.target.name for each in self.blocks[at].find_insts(ir.Assign)] for at in self.blocks}
            counts = Counter(name for block in names.values() for name in block)
            self._singly_assigned_vars |= {name for name in names[min(names)] if counts[name] == 1}


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = _Lower


class _WholeCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Only shrink a function, since it is optimised after it has been inlined."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _PartCode(_WholeCode):
    def finalize(self) -> None:
        self._finalized = True

    def _own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Callers come first, since the linker drops what nothing has asked for yet."""
        calls, found = {}, [self]
        for code in found:
            if code not in calls:
                calls[code] = code._linking_libraries if isinstance(code, _PartCode) else []
                found += calls[code]
        module, *callees = (
            (code._own_module() if isinstance(code, _PartCode) else code._get_module_for_linking()).clone()
            for code in reversed([*TopologicalSorter(calls).static_order()])
        )
        for callee in callees:
            module.link_in(callee)
        return module


class Whole(compiler.Compiler):  # type: ignore[misc]
    """Compiles a function that Python can call."""

    code = _WholeCode

    def compile_extra(self, function: Any) -> Any:
        with announced(function.__module__):
            return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        # A callee is compiled anew for each set of its callers' flags, so it sees only those that it should inherit.
        seen = ConfigStack().top()
        seen._values = {name: getattr(seen, name) for name in ("nrt", "error_model")}
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if each is typed_passes.NativeLowering else each, name) for each, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class Part(Whole):
    """Compiles a function that runs only inside its callers."""

    code = _PartCode

    def define_pipelines(self) -> list[Any]:
        # In place of machine code, numba needs some built-in function by which it can tell this one from others.
        self.state.targetctx.get_executable = lambda library, *_: library.__sizeof__
        return super().define_pipelines()
