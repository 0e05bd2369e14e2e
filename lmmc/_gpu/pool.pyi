from lmmc._gpu.drivers.driver import Driver

class Pool:
    allocated: int
    reserved: int
    most_allocated: int
    most_reserved: int
    def __init__(self, driver: Driver, name: str) -> None: ...
    def release(self) -> None: ...
