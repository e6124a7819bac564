from boardcore.engine.encoder.layout import ObservationLayout as Plan

__all__ = ["Plan"]
