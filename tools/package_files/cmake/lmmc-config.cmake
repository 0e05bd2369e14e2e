# find_package(lmmc) gives the target lmmc::lmmc.
if(NOT TARGET lmmc::lmmc)
    get_filename_component(_lmmc_package "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
    add_library(lmmc::lmmc SHARED IMPORTED)
    set_target_properties(lmmc::lmmc PROPERTIES
        IMPORTED_LOCATION "${_lmmc_package}/liblmmc.so"
        IMPORTED_SONAME liblmmc.so
        INTERFACE_INCLUDE_DIRECTORIES "${_lmmc_package}/include")
    unset(_lmmc_package)
endif()
