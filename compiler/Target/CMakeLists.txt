hilt_add_package_header(RegisterMap.h tile/regmap_pkg.sv)
hilt_add_package_header(TileStatus.h tile/status_pkg.sv)
hilt_add_package_header(Flit.h network/flit_pkg.sv)

hilt_add_library(HiltTarget
  SOURCES
    Config.cpp
    CostReader.cpp
    Expression.cpp
    Parameter.cpp
    ParameterReader.cpp
    RtlReader.cpp
    RtlSources.cpp
    Target.cpp
    TargetReader.cpp
  LINK HiltSupport HiltToml)
