# cmake -B build -Dlmmc_DIR="$(python -m lmmc --cmakedir)" && cmake --build build
cmake_minimum_required(VERSION 3.15)
project(standardise LANGUAGES C)

find_package(lmmc 0.1 CONFIG REQUIRED)

add_executable(standardise standardise.c)
target_link_libraries(standardise PRIVATE lmmc::lmmc)
