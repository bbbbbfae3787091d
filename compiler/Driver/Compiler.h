// Compiles a kernel for one configuration of a target.
#pragma once

#include "compiler/Analysis/Work.h"
#include "compiler/Driver/Kernel.h"
#include "compiler/Driver/Program.h"
#include "compiler/Driver/Stage.h"
#include "compiler/Target/Config.h"

namespace hilt {

/// A kernel that cannot be compiled, or `argumentTypes` that do not suit it,
/// are Status::Invalid. One that does not fit `config` is Status::Infeasible.
llvm::Expected<Program> compile(const Kernel &kernel,
                                llvm::ArrayRef<TensorType> argumentTypes,
                                const Config &config);

/// The same code, with line tables for locateInstruction(). They take time, so
/// they are for a run that has failed.
llvm::Expected<Program>
compileWithPlaces(const Kernel &kernel,
                  llvm::ArrayRef<TensorType> argumentTypes,
                  const Config &config);

/// The same program, with Program::fifos.
llvm::Expected<Program>
compileWithOutline(const Kernel &kernel,
                   llvm::ArrayRef<TensorType> argumentTypes,
                   const Config &config);

/// The work of each form that the kernel may take. The least of their bounds is
/// Program::boundCycles, on any configuration with these argument types.
llvm::Expected<std::vector<Work>>
measureKernel(const Kernel &kernel, llvm::ArrayRef<TensorType> argumentTypes,
              const Config &config);

struct Listing {
  /// MLIR, LLVM IR or assembly.
  std::string text;
  std::vector<std::string> remarks;
};

/// Stops after the stage `last`.
llvm::Expected<Listing> compileUntil(Stage last, const Kernel &kernel,
                                     llvm::ArrayRef<TensorType> argumentTypes,
                                     const Config &config);

} // namespace hilt
